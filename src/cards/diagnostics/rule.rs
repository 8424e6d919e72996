#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub enforced_by: EnforcedBy,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// Why that matters, and what to do.
    pub reason: &'static str,
    pub example: Example,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default, strum::Display, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    #[default]
    Info,
    Hint,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Info, Self::Hint];
}

/// The part of the game that enforces a rule. What the game enforces is an error, and nothing else is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnforcedBy {
    Loader,
    /// A test that asserts this very value. Either the card or the test must change, so it cannot be waived.
    Assertion,
    Tests,
    /// A test that not every checkout has.
    SomeTests(Severity),
    Nothing(Severity),
}

impl EnforcedBy {
    pub const fn allows_waivers(self) -> bool {
        !matches!(self, Self::Loader | Self::Assertion)
    }

    pub const fn severity(self) -> Severity {
        match self {
            Self::Loader | Self::Assertion | Self::Tests => Severity::Error,
            Self::SomeTests(severity) | Self::Nothing(severity) => severity,
        }
    }
}

/// A mistake and its correction. Both run as tests.
#[derive(Debug)]
pub enum Example {
    /// `good` is a part of the sample card, and `bad` stands in its place.
    Card { bad: &'static str, good: &'static str },
    /// Like `Card`, within the sample card's upgrade.
    Upgrade { bad: &'static str, good: &'static str },
    /// Like `Card`, within a second card, `bramble_whip`, which is a copy of the sample card.
    SecondCard { bad: &'static str, good: &'static str },
    /// Both stand in the place of `part` of the sample card, as `place` tells the reader. `beside` is the path and the
    /// text of a file of the game's that the rule needs.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the test of the examples needs `part` and `beside`"))]
    InPlaceOf {
        part: &'static str,
        place: &'static str,
        beside: Option<(&'static str, &'static str)>,
        bad: &'static str,
        good: &'static str,
    },
    /// The whole of another file in the sample's checkout.
    Beside { file: &'static str, bad: &'static str, good: &'static str },
    /// An assertion in one of the game's tests. It needs a JVM, so the integration tests check its rule instead.
    Run { bad: &'static str, good: &'static str },
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// A file without findings, which the examples change.
pub const SAMPLE: &str = r#"{
  "cards": [
    {
      "id": "thorn_whip",
      "name": "Thorn Whip",
      "cost": 1,
      "type": "ATTACK",
      "rarity": "COMMON",
      "target": "SINGLE_ENEMY",
      "description": "Deal 4 damage. Apply Vulnerable for 2 turns.",
      "effects": [
        { "type": "DAMAGE", "value": 4, "duration": 0 },
        { "type": "VULNERABLE", "value": 1, "duration": 2 }
      ],
      "texturePath": "images/cards/thorn_whip.png",
      "upgrade": {
        "name": "Thorn Whip+",
        "cost": 1,
        "rarity": "COMMON",
        "description": "Deal 6 damage. Apply Vulnerable for 2 turns.",
        "effects": [
          { "type": "DAMAGE", "value": 6, "duration": 0 },
          { "type": "VULNERABLE", "value": 1, "duration": 2 }
        ]
      }
    }
  ]
}
"#;
