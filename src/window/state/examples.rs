//! The examples that the empty window offers. They are made by `tools/assets/make_samples.py`.

#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    pub title: &'static str,
    pub story: &'static str,
    pub file_name: &'static str,
    pub content_type: Option<&'static str>,
    pub bytes: &'static [u8],
}

pub static EXAMPLES: [Example; 3] = [
    Example {
        title: "A Hindi page with a wrong header",
        story: "The page is right and the server is wrong, so ₹ arrives as â‚¹.",
        file_name: "tea.html",
        content_type: Some("text/html; charset=ISO-8859-1"),
        bytes: include_bytes!("../../../assets/samples/tea.html"),
    },
    Example {
        title: "A windows-1252 page",
        story: "Curly quotes, one byte each, and nothing that says how to read them.",
        file_name: "bakery.html",
        content_type: Some("text/html"),
        bytes: include_bytes!("../../../assets/samples/bakery.html"),
    },
    Example {
        title: "A garbled CSV",
        story: "José became JosÃ©, and one cell would run as a formula.",
        file_name: "orders.csv",
        content_type: None,
        bytes: include_bytes!("../../../assets/samples/orders.csv"),
    },
];

pub static ONE_BYTE_EACH: &Example = &EXAMPLES[1];
