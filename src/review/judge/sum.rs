//! A number as a sum of products, in which each factor is known for what it is.

use super::recognition::{LightIndex, Quantity};
use crate::glsl::{Site, Stage, VariableId};
use crate::review::binding::Term;

/// A sum with more products is not followed. Eight lights with every term, a shadow and fog have about a hundred.
const MAX_PRODUCTS: usize = 600;
/// A product keeps only this many factors. A real term has fewer than ten.
const MAX_FACTORS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub enum Factor {
    /// A component of the input with this index, or of its texel.
    Input { index: usize, component: u8 },
    /// A quantity of the textbook, which is the result of the step with this index.
    Quantity { quantity: Quantity, step: usize, value: f64 },
    /// A highlight's cosine, raised to a power.
    Power { light: Option<LightIndex> },
    /// A function of the distance to a light, or of a spot's cosine. The step with this index applied it.
    Falloff { light: LightIndex, step: usize, is_of_spot: bool },
    /// A function of N·L or of a highlight's cosine that the textbook does not have, such as a cartoon's steps.
    Stylized(Site),
    /// Anything else that varies over the surface and has nothing to do with a light: a pattern, or fog.
    Pattern,
    /// A number that is no quantity of the textbook. Its sum has a [`Flaw::Unknown`].
    Unknown,
    /// Marks a product that got one factor twice at this multiplication. It has the factor's input, if it is one.
    Doubled(Site, Option<usize>),
}

impl Factor {
    /// The light that the factor belongs to.
    pub fn light(&self) -> Option<LightIndex> {
        match *self {
            Self::Quantity {
                quantity: Quantity::Diffuse(light) | Quantity::Distance(light) | Quantity::Spot { light, .. },
                ..
            }
            | Self::Falloff { light, .. } => Some(light),
            Self::Quantity { quantity: Quantity::Highlight { light, .. }, .. } | Self::Power { light } => light,
            _ => None,
        }
    }

    pub fn is_diffuse(&self) -> bool {
        matches!(self, Self::Quantity { quantity: Quantity::Diffuse(_), .. })
    }

    pub fn is_highlight_cosine(&self) -> bool {
        matches!(self, Self::Quantity { quantity: Quantity::Highlight { .. }, .. })
    }

    /// Whether it depends on the angle at which light falls on the surface, or may be meant to.
    pub fn is_shading(&self) -> bool {
        self.is_diffuse()
            || self.is_highlight_cosine()
            || matches!(self, Self::Power { .. } | Self::Stylized(_) | Self::Unknown)
    }

    /// Whether a product that has both factors has one thing twice.
    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Input { index, component }, Self::Input { index: other, component: other_component }) => {
                index == other && component == other_component
            }
            (Self::Falloff { step, .. }, Self::Falloff { step: other, .. }) => step == other,
            (Self::Power { .. }, Self::Power { .. }) => true,
            _ => self.is_diffuse() && other.is_diffuse(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Product {
    pub value: f64,
    /// The value that it would have if every light were a little further away.
    pub value_further_away: f64,
    /// Constants are not listed.
    pub factors: Vec<Factor>,
}

impl Product {
    /// The term of the equation that it belongs to. It is `None` if it has a factor that no term has.
    pub fn term(&self) -> Option<Term> {
        let has = |is_wanted: fn(&Factor) -> bool| self.factors.iter().any(is_wanted);
        if has(|factor| matches!(factor, Factor::Power { .. }) || factor.is_highlight_cosine()) {
            Some(Term::Specular)
        } else if has(|factor| matches!(factor, Factor::Unknown | Factor::Stylized(_))) {
            None
        } else {
            Some(if has(Factor::is_diffuse) { Term::Diffuse } else { Term::Ambient })
        }
    }
}

/// Something that is wrong on the way to a number, even if a clamp has since made that part 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// The result of the step with this index is no quantity of the textbook.
    Unknown(usize),
    /// The cosine from the step with this index was negative when it was raised to a power.
    NegativeBase(usize),
    Unset(Stage, VariableId),
    TooManyProducts,
}

#[derive(Clone, Debug, Default)]
pub struct Sum {
    /// Products that are 0 are left out.
    pub products: Vec<Product>,
    pub flaws: Vec<Flaw>,
}

impl Sum {
    pub fn of(value: f64, factors: &[Factor]) -> Self {
        let product = Product { value, value_further_away: value, factors: factors.to_vec() };
        Self { products: Some(product).filter(|_| value != 0.0).into_iter().collect(), flaws: Vec::new() }
    }

    /// Adds the flaws of the sums that this one was made from.
    pub fn with_flaws_of(mut self, others: &[&Self]) -> Self {
        for flaw in others.iter().flat_map(|other| &other.flaws) {
            self = self.with_flaw(*flaw);
        }
        self
    }

    pub fn with_flaw(mut self, flaw: Flaw) -> Self {
        if !self.flaws.contains(&flaw) && self.flaws.len() < MAX_PRODUCTS {
            self.flaws.push(flaw);
        }
        self
    }

    pub fn factors(&self) -> impl Iterator<Item = &Factor> + Clone {
        self.products.iter().flat_map(|product| &product.factors)
    }

    /// How much the sum would grow if every light were a little further away.
    pub fn growth_with_distance(&self) -> f64 {
        self.products.iter().map(|product| product.value_further_away - product.value).sum()
    }

    pub fn plus(&self, other: &Self) -> Self {
        // Products without factors are merged, so that a long sum of constants stays short.
        let (constants, mut products): (Vec<Product>, Vec<Product>) =
            self.products.iter().chain(&other.products).cloned().partition(|product| product.factors.is_empty());
        products.extend(Self::of(constants.iter().map(|constant| constant.value).sum(), &[]).products);
        Self::within_limit(products.len(), || products).with_flaws_of(&[self, other])
    }

    pub fn scaled(&self, scale: f64) -> Self {
        self.times(&Self::of(scale, &[]), None)
    }

    /// With a `site`, a factor that both sides have is marked as doubled there.
    pub fn times(&self, other: &Self, site: Option<Site>) -> Self {
        let multiply = |(left, right): (&Product, &Product)| {
            let mut factors = left.factors.clone();
            for factor in &right.factors {
                let repeats = left.factors.iter().any(|own| own.repeats(factor));
                let input = if let Factor::Input { index, .. } = factor { Some(*index) } else { None };
                match site {
                    Some(site) if repeats => factors.push(Factor::Doubled(site, input)),
                    _ if repeats => {}
                    _ => factors.push(*factor),
                }
            }
            factors.truncate(MAX_FACTORS);
            Product {
                value: left.value * right.value,
                value_further_away: left.value_further_away * right.value_further_away,
                factors,
            }
        };
        let pairs = self.products.iter().flat_map(|left| other.products.iter().map(move |right| (left, right)));
        Self::within_limit(self.products.len() * other.products.len(), || pairs.map(multiply).collect())
            .with_flaws_of(&[self, other])
    }

    fn within_limit(count: usize, products: impl FnOnce() -> Vec<Product>) -> Self {
        if count > MAX_PRODUCTS {
            return Self::default().with_flaw(Flaw::TooManyProducts);
        }
        Self { products: products(), flaws: Vec::new() }
    }
}
