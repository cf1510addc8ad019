#!/usr/bin/env bash
# Run inside cluster.sh's namespaces, in its folder: `settle` waits until all is well, and `break` until every fault shows.
set -eu
export HOME=$PWD KUBECONFIG=$PWD/admin.conf

# Waits until a listing of $1 holds each of the other words.
await() {
    local listing word
    while listing=$(kubectl get "$1" --all-namespaces -o json); do
        for word in "${@:2}"; do
            grep -q -- "$word" <<<"$listing" || break
            word=
        done
        [[ -n $word ]] || return 0
        ((SECONDS < 420)) || break
        sleep 2
    done
    echo "The $1 never showed: $word" >&2
    return 1
}

case $1 in
settle)
    kubectl wait --timeout 5m --for condition=Available deployment/storefront deployment/checkout
    kubectl wait --timeout 5m --for condition=Ready pod -l app=storefront
    kubectl wait --timeout 5m --for condition=Complete job/migration
    kubectl wait --timeout 5m --for condition=Progressing deployment/checkout
    ;;
break)
    kubectl create quota none --namespace lab --hard pods=0
    await resourcequotas '"used"'
    kubectl apply --validate=false -f faults.yaml
    kubectl set image deployment/checkout main=localhost/checkout:v2
    await events 'Readiness probe failed' 'failed liveness probe' 'reports-key' 'Failed to pull image' ProvisioningFailed
    await deployments,jobs,nodes ProgressDeadlineExceeded 'exceeded quota' BackoffLimitExceeded NodeStatusNeverUpdated
    await pods OOMKilled ErrImageNeverPull CreateContainerConfigError StartError 'Insufficient cpu'
    # Until those that crash have done so thrice, by when the others' grace is over too.
    for app in mailer thumbnailer worker importer; do
        kubectl wait --timeout 5m --for 'jsonpath={.status.containerStatuses[0].lastState.terminated}' pod -l app=$app
        until (($(kubectl get pod -l app=$app -o 'jsonpath={.items[0].status.containerStatuses[0].restartCount}') >= 3)); do
            ((SECONDS < 420))
            sleep 2
        done
    done
    ;;
esac
