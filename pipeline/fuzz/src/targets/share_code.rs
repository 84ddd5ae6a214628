//! The generators' share codes.

use std::sync::LazyLock;

use vxcook_generators::Registry;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

pub fn run(input: &[u8]) -> bool {
    let Ok(decoded) = REGISTRY.decode(&String::from_utf8_lossy(input)) else {
        return false;
    };
    drop(decoded.warning());
    let code = decoded.request.encode().expect("it came from a code");
    let again = REGISTRY.decode(&code).expect("its own code is read");
    assert_eq!(again.request, decoded.request);
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    let code = |id: &str| REGISTRY.request(id)?.encode();
    let codes = REGISTRY.iter().map(|generator| code(generator.id()));
    codes
        .map(|code| code.expect("defaults have a code").into())
        .collect()
}
