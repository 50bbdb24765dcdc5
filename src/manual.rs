//! The manual, from the same source files as the folder `docs`.
//!
//! | Kind | Pages |
//! |---|---|
//! | Start here | [`tutorial`], [`concepts`], [`scope`] |
//! | How-to guides | [`games`], [`chains`], [`decisions`], [`applications`], [`recipes`], [`certificates`] |
//! | Reference | [`rules`], [`board_files`], [`chain_files`], [`command`], [`json`], [`simulation`], [`limits`], [`results`], [`glossary`] |
//! | Explanation | [`mathematics`], [`design`], [`performance`] |

/// Makes a module of each page.
///
/// A page links to another by a label, which its last lines define as a file. The first definition of a
/// label is the one that counts, so the definitions that are put before the page lead to the modules instead.
macro_rules! pages {
    ($($(#[$attribute:meta])* $module:ident $label:literal,)*) => {
        macro_rules! labels {
            () => { concat!($("[", $label, "]: crate::manual::", stringify!($module), "\n"),*) };
        }
        $(
            $(#[$attribute])*
            #[doc = labels!()]
            #[doc = include_str!(concat!("../docs/", $label, ".md"))]
            pub mod $module {}
        )*
    };
}

pages! {
    tutorial "tutorial",
    concepts "concepts",
    scope "scope",
    games "games",
    #[cfg(feature = "files")]
    chains "chains",
    decisions "decisions",
    #[cfg(feature = "report")]
    applications "applications",
    recipes "recipes",
    certificates "certificates",
    rules "rules",
    board_files "board-files",
    chain_files "chain-files",
    command "command",
    json "json",
    simulation "simulation",
    limits "limits",
    results "results",
    glossary "glossary",
    // The brackets of an expected value, as in E[T], are no link.
    #[allow(rustdoc::broken_intra_doc_links)]
    mathematics "mathematics",
    design "design",
    performance "performance",
}
