//! The elements of a submission and of its records: their order, counts and values, as AEAT's schemas require.
//!
//! The number beside an element is AEAT's error code for a wrong value in it, where it has one of its own.

const RECORDS: &str = "https://www2.agenciatributaria.gob.es/static_files/common/internet/dep/aplicaciones/es/aeat/\
    tike/cont/ws/SuministroInformacion.xsd";
const SUBMISSIONS: &str = "https://www2.agenciatributaria.gob.es/static_files/common/internet/dep/aplicaciones/es/\
    aeat/tike/cont/ws/SuministroLR.xsd";
const SIGNATURES: &str = "http://www.w3.org/2000/09/xmldsig#";

/// AEAT's code for XML that fails the schema's structure.
pub(super) const STRUCTURE: u16 = 4102;

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) name: &'static str,
    pub(super) namespace: &'static str,
    pub(super) content: Content,
    pub(super) occurs: Occurs,
    pub(super) code: u16,
    pub(super) attributes: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(super) enum Occurs {
    Once,
    Optional,
    /// At least once.
    UpTo {
        most: usize,
        code: u16,
    },
    Freely,
    /// Exactly one of this field and the one before it, with the codes for having neither and both.
    InsteadOfPrevious {
        neither: u16,
        both: u16,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Value(Form),
    /// In this order.
    Fields(&'static [Field]),
    /// A record, which is checked by itself.
    Record,
    /// Left to whoever verifies the signature.
    Opaque,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Text {
        least: usize,
        most: usize,
    },
    /// Divided by spaces.
    OneOf(&'static str),
    Nif,
    Day,
    Moment,
    Amount,
    Rate,
    Base64,
}

impl Field {
    const fn new(name: &'static str, content: Content) -> Self {
        Self { name, namespace: RECORDS, content, occurs: Occurs::Once, code: 1100, attributes: &[] }
    }

    const fn code(self, code: u16) -> Self {
        Self { code, ..self }
    }

    const fn occurring(self, occurs: Occurs) -> Self {
        Self { occurs, ..self }
    }

    const fn optional(self) -> Self {
        self.occurring(Occurs::Optional)
    }

    const fn up_to(self, most: usize) -> Self {
        self.occurring(Occurs::UpTo { most, code: 4113 })
    }

    const fn instead(self, neither: u16, both: u16) -> Self {
        self.occurring(Occurs::InsteadOfPrevious { neither, both })
    }

    const fn of_submission(self) -> Self {
        Self { namespace: SUBMISSIONS, ..self }
    }
}

const fn group(name: &'static str, fields: &'static [Field]) -> Field {
    Field::new(name, Content::Fields(fields))
}

const fn value(name: &'static str, form: Form) -> Field {
    Field::new(name, Content::Value(form))
}

const fn text(name: &'static str, most: usize) -> Field {
    value(name, Form::Text { least: 0, most })
}

const fn one_of(name: &'static str, values: &'static str) -> Field {
    value(name, Form::OneOf(values))
}

const fn flag(name: &'static str) -> Field {
    one_of(name, "S N")
}

const fn nif(name: &'static str) -> Field {
    value(name, Form::Nif).code(1123)
}

const fn day(name: &'static str) -> Field {
    value(name, Form::Day).code(1145)
}

const fn amount(name: &'static str) -> Field {
    value(name, Form::Amount)
}

const fn invoice_number(name: &'static str) -> Field {
    value(name, Form::Text { least: 1, most: 60 }).code(1104)
}

const fn signed(name: &'static str, content: Content, attributes: &'static [&'static str]) -> Field {
    Field { namespace: SIGNATURES, attributes, ..Field::new(name, content) }
}

pub(super) const SUBMISSION: Field = group(
    "RegFactuSistemaFacturacion",
    &[
        group("Cabecera", HEADER).of_submission(),
        group("RegistroFactura", EITHER_RECORD).of_submission().occurring(Occurs::UpTo { most: 1000, code: 4114 }),
    ],
)
.of_submission();

const HEADER: &[Field] = &[
    group("ObligadoEmision", &[NAME, nif("NIF").code(4116)]),
    group("Representante", &[NAME, nif("NIF").code(4117)]).optional(),
    group(
        "RemisionVoluntaria",
        &[day("FechaFinVeriFactu").code(4120).optional(), flag("Incidencia").code(4121).optional()],
    )
    .optional(),
    group(
        "RemisionRequerimiento",
        &[text("RefRequerimiento", 18).code(4122), flag("FinRequerimiento").code(4131).optional()],
    )
    .optional(),
];

const EITHER_RECORD: &[Field] = &[
    Field::new("RegistroAlta", Content::Record),
    Field::new("RegistroAnulacion", Content::Record).instead(STRUCTURE, STRUCTURE),
];

pub(super) const ISSUE: Field = group(
    "RegistroAlta",
    &[
        VERSION,
        group("IDFactura", INVOICE_ID),
        REFERENCE,
        text("NombreRazonEmisor", 120),
        flag("Subsanacion").code(1171).optional(),
        one_of("RechazoPrevio", "N S X").code(1171).optional(),
        one_of("TipoFactura", "F1 F2 F3 R1 R2 R3 R4 R5").code(1106),
        one_of("TipoRectificativa", "S I").code(1107).optional(),
        group("FacturasRectificadas", &[group("IDFacturaRectificada", INVOICE_ID).up_to(1000)]).optional(),
        group("FacturasSustituidas", &[group("IDFacturaSustituida", INVOICE_ID).up_to(1000)]).optional(),
        group("ImporteRectificacion", CORRECTED_AMOUNTS).optional(),
        day("FechaOperacion").optional(),
        text("DescripcionOperacion", 500),
        flag("FacturaSimplificadaArt7273").code(1136).optional(),
        flag("FacturaSinIdentifDestinatarioArt61d").code(1184).optional(),
        flag("Macrodato").code(1137).optional(),
        one_of("EmitidaPorTerceroODestinatario", "D T").code(1151).optional(),
        group("Tercero", PARTY).optional(),
        group("Destinatarios", &[group("IDDestinatario", PARTY).up_to(1000)]).optional(),
        flag("Cupon").code(1157).optional(),
        group("Desglose", &[group("DetalleDesglose", TAX_LINE).up_to(MAX_LINES)]),
        amount("CuotaTotal"),
        amount("ImporteTotal"),
        LINK,
        SOFTWARE,
        GENERATED_AT,
        text("NumRegistroAcuerdoFacturacion", 15).optional(),
        text("IdAcuerdoSistemaInformatico", 16).optional(),
        HASH_KIND,
        HASH,
        SIGNATURE,
    ],
);

pub(super) const CANCELLATION: Field = group(
    "RegistroAnulacion",
    &[
        VERSION,
        group("IDFactura", CANCELLED_ID),
        REFERENCE,
        flag("SinRegistroPrevio").code(1276).optional(),
        flag("RechazoPrevio").code(1275).optional(),
        one_of("GeneradoPor", "E D T").code(1225).optional(),
        group("Generador", &[NAME, nif("NIF").code(1258), OTHER_ID.instead(1228, 1228)]).optional(),
        LINK,
        SOFTWARE,
        GENERATED_AT,
        HASH_KIND,
        HASH,
        SIGNATURE,
    ],
);

const VERSION: Field = one_of("IDVersion", "1.0").code(1251);
const REFERENCE: Field = text("RefExterna", 60).code(1253).optional();
const NAME: Field = text("NombreRazon", 120);
const GENERATED_AT: Field = value("FechaHoraHusoGenRegistro", Form::Moment).code(1244);
const HASH_KIND: Field = one_of("TipoHuella", "01").code(1247);
const HASH: Field = text("Huella", 64).code(1262);

const INVOICE_ID: &[Field] =
    &[nif("IDEmisorFactura"), invoice_number("NumSerieFactura"), day("FechaExpedicionFactura").code(1105)];

const CANCELLED_ID: &[Field] = &[
    nif("IDEmisorFacturaAnulada"),
    invoice_number("NumSerieFacturaAnulada"),
    day("FechaExpedicionFacturaAnulada").code(1105),
];

const CORRECTED_AMOUNTS: &[Field] =
    &[amount("BaseRectificada"), amount("CuotaRectificada"), amount("CuotaRecargoRectificado").optional()];

const PARTY: &[Field] = &[NAME, nif("NIF"), OTHER_ID.instead(STRUCTURE, STRUCTURE)];

const OTHER_ID: Field = group(
    "IDOtro",
    &[
        one_of("CodigoPais", COUNTRIES).code(1101).optional(),
        one_of("IDType", "02 03 04 05 06 07").code(1102),
        text("ID", 20).code(1103),
    ],
);

pub(super) const MAX_LINES: usize = 12;

const TAX_LINE: &[Field] = &[
    one_of("Impuesto", "01 02 03 05").code(1218).optional(),
    one_of("ClaveRegimen", "01 02 03 04 05 06 07 08 09 10 11 14 15 17 18 19 20 21").code(1246).optional(),
    one_of("CalificacionOperacion", "S1 S2 N1 N2").code(1181),
    one_of("OperacionExenta", "E1 E2 E3 E4 E5 E6 E7 E8").code(1182).instead(1195, 1196),
    value("TipoImpositivo", Form::Rate).code(1124).optional(),
    amount("BaseImponibleOimporteNoSujeto"),
    amount("BaseImponibleACoste").optional(),
    amount("CuotaRepercutida").optional(),
    value("TipoRecargoEquivalencia", Form::Rate).code(1127).optional(),
    amount("CuotaRecargoEquivalencia").optional(),
];

const LINK: Field = group(
    "Encadenamiento",
    &[one_of("PrimerRegistro", "S").code(1274), group("RegistroAnterior", PREVIOUS).instead(STRUCTURE, 1180)],
);

const PREVIOUS: &[Field] = &[
    // No rule of AEAT's asks more of this NIF than its length.
    value("IDEmisorFactura", Form::Text { least: 9, most: 9 }).code(1269),
    text("NumSerieFactura", 60).code(1175),
    day("FechaExpedicionFactura").code(1174),
    HASH.code(1269),
];

const SOFTWARE: Field = group(
    "SistemaInformatico",
    &[
        NAME,
        nif("NIF").code(1176),
        OTHER_ID.instead(1223, 1223),
        text("NombreSistemaInformatico", 30).code(1220),
        text("IdSistemaInformatico", 2).code(1177),
        text("Version", 50),
        text("NumeroInstalacion", 100),
        flag("TipoUsoPosibleSoloVerifactu").code(1212),
        flag("TipoUsoPosibleMultiOT").code(1213),
        flag("IndicadorMultiplesOT").code(1226),
    ],
);

/// The one attribute that an element must have if it may.
pub(super) const ALGORITHM: &str = "Algorithm";

const SIGNATURE: Field = signed(
    "Signature",
    Content::Fields(&[
        signed("SignedInfo", Content::Fields(SIGNED_INFO), &["Id"]),
        signed("SignatureValue", Content::Value(Form::Base64), &["Id"]),
        signed("KeyInfo", Content::Opaque, &["Id"]).optional(),
        signed("Object", Content::Opaque, &["Id", "MimeType", "Encoding"]).occurring(Occurs::Freely),
    ]),
    &["Id"],
)
.optional();

const SIGNED_INFO: &[Field] = &[
    algorithm("CanonicalizationMethod"),
    algorithm("SignatureMethod"),
    signed("Reference", Content::Fields(SIGNED_PART), &["Id", "URI", "Type"]).up_to(usize::MAX),
];

const SIGNED_PART: &[Field] = &[
    signed("Transforms", Content::Fields(&[algorithm("Transform").up_to(usize::MAX)]), &[]).optional(),
    algorithm("DigestMethod"),
    signed("DigestValue", Content::Value(Form::Base64), &[]),
];

const fn algorithm(name: &'static str) -> Field {
    signed(name, Content::Opaque, &[ALGORITHM])
}

/// Most of ISO 3166-1, and five codes of AEAT's own.
const COUNTRIES: &str = "AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AZ BA BB BD BE BF BG BH BI BJ BM BN BO BQ BR BS BT BV BW BY BZ CA \
    CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG ER ES ET FI FJ FK FM FO FR \
    GA GB GD GE GG GH GI GL GM GN GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO \
    JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MG MH MK ML MM MN MO MP MR \
    MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW PY QA \
    QU RE RO RS RU RW SA SB SC SD SE SG SH SI SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM TN \
    TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS XB XG XN XU YE YT ZA ZM ZW";
