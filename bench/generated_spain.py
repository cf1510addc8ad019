"""Invented laws, statistics and invoice records, of any size, in the shapes of the tests' mocks."""

import hashlib

from stand_in import encoded

NAMESPACE = (
    "https://www2.agenciatributaria.gob.es/static_files/common/internet/dep/aplicaciones/es/aeat/"
    "tike/cont/ws/SuministroInformacion.xsd"
)


def law(identifier: str, articles: int, versions: int = 2, *, twins: bool = False) -> bytes:
    """Every article was amended `versions` - 1 times. With `twins`, each title is used twice."""

    def version(number: int, nth: int) -> str:
        act, day = (f"BOE-A-2011-{nth}" if nth else identifier), f"{2010 + nth // 12}{nth % 12 + 1:02}01"
        text = "".join(
            f"<p class='parrafo'>{section}. La cesión de la parcela {number} dura {nth + section} años, y el riego se "
            "pagará por trimestres vencidos, salvo que las partes acuerden por escrito otra cosa.</p>"
            for section in (1, 2, 3)
        )
        return (
            f"<version id_norma='{act}' fecha_publicacion='{day}' fecha_vigencia='{day}'>"
            f"<p class='articulo'>Artículo {number}. Duración.</p>{text}</version>"
        )

    def block(at: int) -> str:
        number = at // 2 + 1 if twins else at + 1
        wordings = "".join(version(number, nth) for nth in range(versions))
        return f"<bloque id='b{at}' tipo='precepto' titulo='Artículo {number}'>{wordings}</bloque>"

    return norm(identifier, "".join(map(block, range(articles))))


def norm(identifier: str, blocks: str) -> bytes:
    return (
        "<?xml version='1.0' encoding='utf-8'?><response><status><code>200</code><text>ok</text></status><data>"
        "<metadatos><fecha_actualizacion>20200101T100000Z</fecha_actualizacion>"
        f"<identificador>{identifier}</identificador><titulo>Ley 1/2010, de 1 de enero, de huertos.</titulo>"
        "<fecha_publicacion>20100101</fecha_publicacion><fecha_vigencia>20100101</fecha_vigencia></metadatos>"
        f"<analisis/><texto>{blocks}</texto></data></response>"
    ).encode()


def monthly_series(code: str) -> bytes:
    points = [
        {"Fecha": f"2020-{n:02}-01T00:00:00.000+01:00", "T3_Periodo": f"M{n:02}", "Valor": n * n % 7}
        for n in range(1, 13)
    ]
    return encoded({"COD": code, "Nombre": "Fincas. ", "T3_Escala": " ", "Data": points})


def invoice_records(count: int, *, faulty: bool = False) -> str:
    """One chain. In a `faulty` one, every record's total was changed after it was hashed."""

    def invoice(number: int) -> str:
        return (
            f"<IDEmisorFactura>B12345674</IDEmisorFactura><NumSerieFactura>A/{number}</NumSerieFactura>"
            "<FechaExpedicionFactura>03-03-2025</FechaExpedicionFactura>"
        )

    records, digest = [], ""
    for number in range(1, count + 1):
        previous = f"<RegistroAnterior>{invoice(number - 1)}<Huella>{digest}</Huella></RegistroAnterior>"
        stamp = f"2025-03-03T{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}+01:00"
        hashed = (
            f"IDEmisorFactura=B12345674&NumSerieFactura=A/{number}&FechaExpedicionFactura=03-03-2025&TipoFactura=F1&"
            f"CuotaTotal=210.00&ImporteTotal=1210.00&Huella={digest}&FechaHoraHusoGenRegistro={stamp}"
        )
        digest = hashlib.sha256(hashed.encode()).hexdigest().upper()
        records.append(
            f"<RegistroAlta xmlns='{NAMESPACE}'><IDVersion>1.0</IDVersion><IDFactura>{invoice(number)}</IDFactura>"
            "<NombreRazonEmisor>Taller</NombreRazonEmisor><TipoFactura>F1</TipoFactura>"
            "<DescripcionOperacion>Reparación</DescripcionOperacion><Destinatarios><IDDestinatario>"
            "<NombreRazon>Cliente</NombreRazon><NIF>12345678Z</NIF></IDDestinatario></Destinatarios><Desglose>"
            "<DetalleDesglose><ClaveRegimen>01</ClaveRegimen><CalificacionOperacion>S1</CalificacionOperacion>"
            "<TipoImpositivo>21</TipoImpositivo><BaseImponibleOimporteNoSujeto>1000</BaseImponibleOimporteNoSujeto>"
            "<CuotaRepercutida>210</CuotaRepercutida></DetalleDesglose></Desglose><CuotaTotal>210.00</CuotaTotal>"
            f"<ImporteTotal>{'1900.00' if faulty else '1210.00'}</ImporteTotal>"
            f"<Encadenamiento>{previous if number > 1 else '<PrimerRegistro>S</PrimerRegistro>'}</Encadenamiento>"
            "<SistemaInformatico><NombreRazon>Programas</NombreRazon><NIF>B00000000</NIF>"
            "<NombreSistemaInformatico>Caja</NombreSistemaInformatico><IdSistemaInformatico>C1</IdSistemaInformatico>"
            "<Version>1</Version><NumeroInstalacion>1</NumeroInstalacion>"
            "<TipoUsoPosibleSoloVerifactu>S</TipoUsoPosibleSoloVerifactu>"
            "<TipoUsoPosibleMultiOT>N</TipoUsoPosibleMultiOT><IndicadorMultiplesOT>N</IndicadorMultiplesOT>"
            f"</SistemaInformatico><FechaHoraHusoGenRegistro>{stamp}</FechaHoraHusoGenRegistro>"
            f"<TipoHuella>01</TipoHuella><Huella>{digest}</Huella></RegistroAlta>"
        )
    return "".join(records)
