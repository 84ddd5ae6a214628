//! A generator whose every part a test can replace.

use vxcook_generators::{Context, Entity, Generator, ParamSpec, Params, Registry, Rng, Role};

pub type Tamper = fn(&mut Entity, &Params, usize);

/// As it comes it keeps the contract: a post on a plate, with a notch at finer scales.
#[derive(Clone)]
pub struct Stub {
    pub id: &'static str,
    pub version: &'static str,
    pub code: &'static str,
    pub roles: Vec<Role>,
    pub loose: Vec<&'static str>,
    pub params: Vec<ParamSpec>,
    pub defaults: Option<Params>,
    pub scales: Vec<u32>,
    /// Changes the finished entity. It is told the refinement.
    pub tamper: Tamper,
}

impl Default for Stub {
    fn default() -> Self {
        Self {
            id: "test/post",
            version: "1.0.0",
            code: "a post",
            roles: vec![Role::new("wood", 0x804020), Role::new("leaf", 0x20a040)],
            loose: vec!["leaf"],
            params: vec![ParamSpec::int("shape.height", [2, 6], 4)],
            defaults: None,
            scales: vec![20],
            tamper: |_, _, _| {},
        }
    }
}

impl Stub {
    pub fn registry(self) -> Registry {
        let mut registry = Registry::default();
        registry.register(self).unwrap();
        registry
    }
}

impl Generator for Stub {
    fn id(&self) -> &str {
        self.id
    }

    fn version(&self) -> &str {
        self.version
    }

    fn description(&self) -> &str {
        "A post"
    }

    fn roles(&self) -> &[Role] {
        &self.roles
    }

    fn params(&self) -> &[ParamSpec] {
        &self.params
    }

    fn defaults(&self) -> Params {
        (self.defaults.clone()).unwrap_or_else(|| Params::defaults(&self.params))
    }

    fn scales(&self) -> &[u32] {
        &self.scales
    }

    fn loose_roles(&self) -> &[&str] {
        &self.loose
    }

    fn code(&self) -> &str {
        self.code
    }

    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity {
        let k = context.refinement();
        let mut entity = Entity::new([8 * k; 3], &self.roles);
        entity.recolor(1, &[rng.next_u32()]);
        let height = params.count("shape.height");
        for (index, cell) in entity.cells.iter_mut().enumerate() {
            let [x, z, y] = [1, 8 * k, 64 * k * k].map(|stride| index / stride % (8 * k) / k);
            *cell = u8::from(y == 0 || ([x, z] == [0, 0] && y < height));
        }
        entity.cells[k] = u8::from(k == 1);
        (self.tamper)(&mut entity, params, k);
        entity
    }
}
