//! A remote cache's URL.

/// The variable that holds credentials.
pub(crate) const HEADER_VARIABLE: &str = "VXCOOK_REMOTE_HEADER";

/// Checks the form of a [`crate::RemoteOptions::url`], without contacting anything.
///
/// # Errors
/// What is wrong with it. The text never quotes the URL, which may hold a secret.
pub fn check_url(url: &str) -> Result<(), String> {
    split(url).map(drop)
}

/// The HTTP scheme, the host with its port, and the instance.
pub(crate) fn split(url: &str) -> Result<(&'static str, &str, &str), String> {
    let (scheme, rest) = match url.trim().split_once("://") {
        Some(("grpc", rest)) => ("http", rest),
        Some(("grpcs", rest)) => ("https", rest),
        _ => return Err(malformed()),
    };
    if rest.contains('@') {
        return Err(format!(
            "credentials belong in {HEADER_VARIABLE}, not in its URL"
        ));
    }
    let (host, instance) = rest.split_once('/').unwrap_or((rest, ""));
    if host.is_empty() || host.starts_with(':') {
        return Err(malformed());
    }
    Ok((scheme, host, instance.trim_matches('/')))
}

pub(crate) fn malformed() -> String {
    "its URL must be grpc://HOST:PORT or grpcs://HOST:PORT, with an optional /INSTANCE".to_owned()
}
