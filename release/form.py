"""The settings form that Claude Desktop shows for each bundle."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    key: str  # the config file's section and key, joined by an underscore
    title: str
    description: str
    is_sensitive: bool = False

    @property
    def variable(self) -> str:
        return f"MCP_SERVERS_{self.key.upper()}"


def own_service(name: str, example: str, token: str = "A bearer token, if it asks for one.") -> list[Option]:
    return [
        Option(f"{name.lower()}_url", f"{name} URL", f"Such as {example}. Leave it empty if you have none."),
        Option(f"{name.lower()}_token", f"{name} token", token, is_sensitive=True),
    ]


def public_service(name: str) -> Option:
    return Option(f"{name.lower()}_url", f"{name} URL", "Only for a mirror. Leave it empty for the public service.")


FORMS = {
    "mcp-infra": [
        *own_service("Prometheus", "http://localhost:9090"),
        *own_service("Alertmanager", "http://localhost:9093"),
        *own_service("Loki", "http://localhost:3100"),
        *own_service("Grafana", "http://localhost:3000", "The token of a service account with the Viewer role."),
        Option("docker_host", "Docker socket", "As in DOCKER_HOST. Leave it empty to find it as the Docker CLI does."),
        Option("machines_ssh", "Machines over ssh", "As you name them to ssh, such as nas, admin@pi.lan."),
        Option("machines_node_exporters", "node_exporter URLs", "To read without Prometheus, with commas between."),
        Option("machines_docker", "More Docker engines", "Addresses or contexts' names, with commas between them."),
        Option("kubernetes_enabled", "Kubernetes", "Write true to read your cluster. A kubeconfig can run programs."),
        Option("kubernetes_kubeconfig", "Kubeconfig file", "Leave it empty to find it as kubectl does."),
        Option("kubernetes_contexts", "Kubernetes contexts", "With commas between them. Empty for the current one."),
        Option("endpoints_urls", "Your sites", "URLs to check for being up, with commas between them."),
    ],
    "mcp-motorsport": [
        Option("openf1_username", "OpenF1 user name", "A subscriber's login lifts the lock during live sessions."),
        Option("openf1_password", "OpenF1 password", "Leave both empty if you do not subscribe.", is_sensitive=True),
        public_service("OpenF1"),
        public_service("Jolpica"),
        public_service("F1DB"),
    ],
    "mcp-spain": [public_service(name) for name in ("BOE", "Catastro", "INE", "CNAE", "BdE", "VIES")],
}
