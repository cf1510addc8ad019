"""Fetching, parsing and searching a law of 4 MB."""

from pathlib import Path
from statistics import median

from client import require, rows, spawn
from generated_spain import norm
from report import figure, ms, table, verdict
from stand_in import stand_in

RUNS = 5
BYTES = 4 << 20
MOST_SECONDS = 0.1
MOST_MB = 60
LAW = "BOE-A-2010-1"
WANTED = 777
VOCABULARY = (
    "la persona titular de una explotación deberá comunicar a la Administración competente, en el plazo de treinta "
    "días, cualquier variación del régimen económico que según los artículos 12 y 14 dé derecho a indemnización por "
    "daños, sin perjuicio de las obligaciones tributarias establecidas reglamentariamente para el contrato"
)
AMENDMENT = (
    f"<table>{'<tr><td><p>6.000,00</p></td><td><p>9,5</p></td></tr>' * 8}</table><blockquote>"
    "<p class='nota_pie'>Se modifica por la Ley 2/2012. <a class='refPost'>Ref. BOE-A-2012-2</a></p></blockquote>"
)


def paragraph(seed: int) -> str:
    words = VOCABULARY.split()
    text = " ".join(words[(seed * 31 + at * (seed % 7 + 1)) % len(words)] for at in range(55))
    return f"<p class='parrafo'>{seed % 6 + 1}. {text}.</p>"


def article(number: int) -> str:
    subject = "Indemnización por granizo" if number == WANTED else "Obligaciones generales"
    text = f"<p class='articulo'>Artículo {number}. {subject}.</p>"
    text += "".join(paragraph(number * 6 + at) for at in range(6))
    wordings = [(LAW, "20100101", text)]
    if number % 10 == 0:
        wordings.append(("BOE-A-2012-2", "20120601", text + AMENDMENT))
    versions = "".join(
        f"<version id_norma='{act}' fecha_publicacion='{day}' fecha_vigencia='{day}'>{wording}</version>"
        for act, day, wording in wordings
    )
    return f"<bloque id='a{number}' tipo='precepto' titulo='Artículo {number}'>{versions}</bloque>"


def large_law() -> bytes:
    blocks: list[str] = []
    size = 0
    while size < BYTES:
        blocks.append(article(len(blocks) + 1))
        size += len(blocks[-1].encode())
    return norm(LAW, "".join(blocks))


def run(binaries: Path) -> str:
    body, seconds, peaks = large_law(), [], []
    with stand_in() as service:
        service.route = lambda _path, _query: body
        for _ in range(RUNS):
            with spawn([binaries / "mcp-spain"], service.config()) as client:
                reply = client.call("find_in_law", {"law": LAW, "query": "indemnización por granizo"})
                require(rows(reply.answer["articles"])[0]["article"] == f"Artículo {WANTED}", reply.text)
                seconds.append(reply.seconds)
                peaks.append(client.peak_mb())
    time, peak = median(seconds), median(peaks)
    lines = [
        ["A law of 4 MB is fetched, parsed and searched", ms(time), ms(MOST_SECONDS), verdict(time < MOST_SECONDS)],
        ["Peak memory", figure(peak, "MB"), f"{MOST_MB} MB", verdict(peak < MOST_MB)],
    ]
    return table(["Measure", "Ours", "Target", "Result"], lines)
