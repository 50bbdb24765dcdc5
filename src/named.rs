//! Enums that are written as single words.

/// Implements `Display` and `FromStr` for an enum, given the word that names each variant.
macro_rules! named {
    ($Type:ident, $what:literal, $expected:literal, $($Variant:ident $name:literal),*) => {
        impl $Type {
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$Variant => $name),* }
            }
        }

        impl std::fmt::Display for $Type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        #[doc = concat!("Reads ", $expected, ", in any letter case.")]
        impl std::str::FromStr for $Type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                match text.trim().to_lowercase().replace('-', "_").as_str() {
                    $($name => Ok(Self::$Variant),)*
                    _ => Err($crate::Error::Unknown { what: $what, found: $crate::number::excerpt(text), expected: $expected }),
                }
            }
        }
    };
}
pub(crate) use named;
