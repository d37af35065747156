//! The choice of vector instructions.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Level, Simd};

/// A set of vector instructions that this CPU has. As text: `auto`, `scalar`, `sse2`, `sse4.2`, `avx2` or `neon`.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    token: Token,
}

/// The levels that the kernels are compiled for.
#[derive(Clone, Copy, Debug)]
enum Token {
    Scalar(fearless_simd::Fallback),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

/// Work that is written once for every level.
pub(crate) trait Kernel {
    /// Must be `#[inline(always)]`, as must all that it calls, to be compiled for the level.
    fn run<S: Simd>(self, simd: S);
}

impl SimdLevel {
    /// Every level that this CPU has, from scalar to the fastest, which is the default.
    pub fn available() -> Vec<Self> {
        let found = [
            ("scalar", Some(Self::scalar().token)),
            #[cfg(target_arch = "x86_64")]
            ("sse2", Level::new().as_sse2().map(Token::Sse2)),
            #[cfg(target_arch = "x86_64")]
            ("sse4.2", Level::new().as_sse4_2().map(Token::Sse4)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", Level::new().as_avx2().map(Token::Avx2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", Level::new().as_neon().map(Token::Neon)),
        ];
        found.into_iter().filter_map(|(name, token)| Some(Self { name, token: token? })).collect()
    }

    /// No vector instructions.
    pub fn scalar() -> Self {
        Self { name: "scalar", token: Token::Scalar(fearless_simd::Fallback::new()) }
    }

    pub(crate) fn run(self, kernel: impl Kernel) {
        fn at<S: Simd>(simd: S, kernel: impl Kernel) {
            simd.vectorize(
                #[inline(always)]
                || kernel.run(simd),
            );
        }
        match self.token {
            Token::Scalar(simd) => at(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(simd) => at(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Sse4(simd) => at(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => at(simd, kernel),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => at(simd, kernel),
        }
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::available().pop().unwrap_or_else(Self::scalar)
    }
}

impl PartialEq for SimdLevel {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for SimdLevel {}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for SimdLevel {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self::default());
        }
        let levels = Self::available();
        levels.iter().find(|level| level.name.eq_ignore_ascii_case(text)).copied().ok_or_else(|| {
            let names: Vec<_> = levels.iter().map(|level| level.name).collect();
            format!("this CPU has no level `{text}`; choose auto, {}", names.join(", "))
        })
    }
}
