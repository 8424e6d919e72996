use super::file::JavaFile;
use crate::cards::facts::ListFault;

/// What the members of a test class claim, one claim a line.
fn asserted(members: &str) -> Vec<String> {
    let text = format!(
        "class T {{ CardLibrary library; @BeforeEach void setUp() {{ library = new CardLibrary(CardConfigLoader.loadCards()); }}
           CardConfig card(String id) {{ return library.getCard(id).orElseThrow(); }} {members} }}"
    );
    let test_facts = JavaFile::new(&text).test_facts("T.java").unwrap();
    assert_eq!(test_facts.faults, [], "{members}");
    let assertions = test_facts.assertions.iter().map(|assertion| {
        let effect = assertion.path.effect.map(|index| format!("{index}.")).unwrap_or_default();
        format!(
            "{}{}.{effect}{} {}",
            assertion.card,
            if assertion.path.in_upgrade { "+" } else { "" },
            assertion.path.key,
            assertion.expected.value
        )
    });
    let is_asserted = |id: &str| test_facts.assertions.iter().any(|assertion| assertion.card == id);
    let required_ids =
        test_facts.required_ids.iter().filter(|(id, _)| !is_asserted(id)).map(|(id, _)| format!("needs {id}"));
    let sets = test_facts
        .id_sets
        .iter()
        .map(|set| format!("ids {}", set.ids.iter().map(|(id, _)| &**id).collect::<Vec<_>>().join(" ")));
    assertions
        .chain(required_ids)
        .chain(sets)
        .chain(test_facts.counts.iter().map(|count| format!("count {}", count.value)))
        .collect()
}

#[track_caller]
fn check(body: &str, expected: &[&str]) {
    assert_eq!(asserted(&format!("@Test void t() {{ {body} }}")), expected, "{body}");
}

#[test]
fn fields_of_one_card() {
    check(
        r#"var c = card("a"); assertAll("x", () -> assertEquals(3, c.cost), () -> { assertEquals(c.type, CardType.SKILL, "m"); });"#,
        &["a.cost 3", "a.type SKILL"],
    );
    check(
        r#"var u = card("a").upgrade; assertEquals("A" + "+", u.name); assertEquals(2, u.effects.length); assertTrue(u.effects[1].value == 4);"#,
        &["a+.name `A+`", "a+.effects 2", "a+.1.value 4"],
    );
    check(r#"assertNotNull(card("a").upgrade); assertNull(card("a").lore);"#, &["a.upgrade present", "a.lore absent"]);
    let filtered = r#"CardConfigLoader.loadCards().stream().filter(c -> c.id.equals("a")).findFirst().get()"#;
    check(&format!("Assertions.assertEquals(0, {filtered}.effects[0].duration);"), &["a.0.duration 0"]);
    check(
        r#"assertEquals(List.of(EffectType.HEAL), Arrays.stream(card("a").effects).map(e -> e.type).toList());"#,
        &["a.effects 1", "a.0.type HEAL"],
    );
    check(
        r#"var byId = library.getAllCards().stream().collect(toMap(c -> c.id, c -> c)); assertEquals(1, byId.get("a").cost);"#,
        &["a.cost 1"],
    );
}

#[test]
fn helpers_by_overload_and_loops_over_known_lists() {
    let helpers = r#"
        @Test void t() { has(4, card("a").effects); has(5, card("b").effects[1]); all("c", 6, 7); }
        void has(int value, EffectConfig[] effects) { has(value, effects[0]); }
        void has(int value, EffectConfig effect) { assertEquals(value, effect.value); }
        void all(String id, int... values) {
          var effects = card(id).effects;
          assertEquals(values.length, effects.length);
          for (int i = 0; i < effects.length; i++) { has(values[i], effects[i]); } }"#;
    assert_eq!(asserted(helpers), ["a.0.value 4", "b.1.value 5", "c.effects 2", "c.0.value 6", "c.1.value 7"]);
}

#[test]
fn upgrades_through_the_resolver() {
    let members = r#"
        record Stats(int value, int turns) {}
        @Test void t() { upgraded(List.of(new Stats(8, 2)), "a"); }
        void upgraded(List<Stats> stats, String id) {
          var resolved = new CardResolver().resolve(card(id), new CardInstance("i" + id, id, CardInstance.UPGRADED_LEVEL));
          assertEquals(TargetType.SELF, resolved.target());
          int i = 0;
          for (Stats each : stats) { assertEquals(each.turns(), resolved.effects().get(i++).duration); } }"#;
    assert_eq!(asserted(members), ["a.target SELF", "a+.0.duration 2"]);
}

#[test]
fn a_lone_array_is_spread_only_if_it_holds_objects() {
    let members = r#"
        static final String[] IDS = {"b", "c"};
        int[] pair(int value, int turns) { return new int[] {value, turns}; }
        @Test void t() {
          for (int[] each : List.of(pair(8, 2))) assertEquals(each[0], card("a").effects[0].value);
          for (String id : Set.of(IDS)) card(id); }"#;
    assert_eq!(asserted(members), ["a.0.value 8", "needs b", "needs c"]);
}

#[test]
fn ids_and_their_number() {
    let ids = "library.getAllCards().stream().map(c -> c.id).collect(Collectors.toSet())";
    check(
        &format!(r#"assertEquals(Set.of("a", "b"), {ids}); assertEquals(2, {ids}.size());"#),
        &["ids a b", "count 2"],
    );
    check(&format!(r#"assertTrue({ids}.containsAll(Set.of("a")));"#), &["needs a"]);
    check(
        r#"for (String id : List.of("a", "b")) assertTrue(library.getCard(id).isPresent());"#,
        &["needs a", "needs b"],
    );
    check(r#"assertAll(Set.of("a").stream().sorted().map(id -> () -> card(id)));"#, &["needs a"]);
    check(r#"assertTrue(library.getAllCards().stream().anyMatch(c -> "a".equals(c.id)));"#, &["needs a"]);
    check(r#"new PlayerDeck(library, List.of("a"));"#, &["needs a"]);
}

#[test]
fn what_is_not_about_the_real_cards_claims_nothing() {
    for body in [
        r#"assertEquals(1, new CardLibrary(CardConfigLoader.loadCards("f.json")).getCard("a").get().cost);"#,
        r#"library = new CardLibrary(List.of(new CardConfig())); assertEquals(1, card("a").cost);"#,
        r#"library.register(new CardConfig()); assertEquals(1, card("a").cost); assertEquals(3, library.getAllCards().size());"#,
        r#"var all = new ArrayList<>(CardConfigLoader.loadCards()); all.removeIf(c -> true); assertEquals(0, all.size());"#,
        r#"for (var c : library.getAllCards()) c.cost++; assertEquals(1, card("a").cost);"#,
        r#"library.getAllCards().forEach(c -> c.cost = 0); assertEquals(0, card("a").cost);"#,
        r#"Finder.find(library).cost = 9; assertEquals(9, card("a").cost);"#,
        r#"if (Flags.on()) { assertEquals(1, card("a").cost); }"#,
        r#"if (Flags.on()) { return; } assertEquals(1, card("a").cost);"#,
        r#"assumeTrue(Flags.on()); assertEquals(1, card("a").cost);"#,
        r#"try { assertEquals(1, card("a").cost); } catch (AssertionError ignored) {}"#,
        r#"assertThrows(Exception.class, () -> card("a"));"#,
        r#"assertTrue(library.getCard("a").isEmpty()); assertFalse(library.getCard("b").isPresent());"#,
        r#"library.getCard("a").ifPresent(c -> assertEquals(1, c.cost));"#,
        r#"Runnable never = () -> assertEquals(1, card("a").cost);"#,
        r#"assertEquals(2, library.getAllCards().stream().filter(c -> c.cost == 1).count());"#,
        r#"assertEquals(3, library.getAllCards().stream().map(c -> c.rarity).distinct().count());"#,
        r#"var ids = new ArrayList<>(List.of("a")); ids.clear(); for (String id : ids) card(id);"#,
        r#"String id = "a"; while (Flags.on()) { id = "b"; } card(id);"#,
    ] {
        check(body, &[]);
    }
    for body in [
        r#"var c = card("a"); c.effects[0].value = 9; assertEquals(9, c.effects[0].value);"#,
        r#"var c = card("a"); Tweaks.buff(c); assertEquals(9, c.cost);"#,
        r#"var c = card("a"); assertNotEquals(9, c.cost); assertEquals(2, c.cost, 1.5); assertTrue(c.cost == 1 || c.cost == 2);"#,
    ] {
        check(body, &["needs a"]);
    }
}

#[test]
fn only_tests_that_run_count() {
    let test = r#"void t() { assertEquals(1, card("a").cost); }"#;
    for marks in
        ["", "@Test @Disabled(\"soon\")", "@Test @EnabledOnOs(OS.MAC)", "@Test private", "@Test @Tag(\"slow\")"]
    {
        assert_eq!(asserted(&format!("{marks} {test}")), [""; 0], "{marks}");
    }
    for class in ["@Disabled class In", "static class In", "private class In", "class In extends Base"] {
        assert_eq!(asserted(&format!("@Nested {class} {{ @Test {test} }}")), [""; 0], "{class}");
    }
    assert_eq!(asserted(r#"@Test int t() { assertEquals(1, card("a").cost); return 0; }"#), [""; 0]);
    assert_eq!(asserted(&format!("@Nested class In {{ @Test {test} }}")), ["a.cost 1"]);
    // Each test gets fresh cards, unless a static field holds them.
    assert_eq!(asserted(&format!(r#"@Test void u() {{ card("a").cost = 5; }} @Test {test}"#)), ["a.cost 1"]);
    let shared = r#"static CardLibrary all = new CardLibrary(CardConfigLoader.loadCards());
        @Test void t() { assertEquals(5, all.getCard("a").get().cost); } @Test void u() { all.getCard("a").get().cost = 5; }"#;
    assert_eq!(asserted(shared), [""; 0]);
}

#[test]
fn a_card_that_other_code_may_have_changed_is_unknown() {
    let helpers = r#"
        static class Shop { CardLibrary stock; Shop(CardLibrary stock) { this.stock = stock; }
          int discount(String id) { return stock.getCard(id).get().cost = 0; } }
        class Smith { void sharpen() { card("a").cost = 0; } }"#;
    for change in [
        r#"var service = new UpgradeService(library); service.discount("a");"#,
        r#"int saved = new UpgradeService(library).discount("a");"#,
        r#"assertTrue(Tweaks.discount(card("a")));"#,
        r#"new Shop(library).discount("a");"#,
        r#"new Smith().sharpen();"#,
        r#"var copy = new CardConfig(); copy.upgrade = card("a").upgrade; copy.upgrade.cost = 0;"#,
        r#"Tweaks.discount(Flags.on() ? card("a") : null);"#,
        r#"CardConfig chosen = null; if (Flags.on()) { chosen = card("a"); } Tweaks.discount(chosen);"#,
        r#"library.getAllCards().stream().filter(c -> c.cost > 0).forEach(Tweaks::discount);"#,
        r#"new Runnable() { public void run() { card("a").cost = 0; } }.run();"#,
        r#"class Local { Local() { card("a").cost = 0; } } new Local();"#,
        r#"Shared.card.cost = 0;"#,
    ] {
        let claims =
            asserted(&format!(r#"{helpers} @Test void t() {{ {change} assertEquals(0, card("a").upgrade.cost); }}"#));
        assert!(claims.iter().all(|claim| claim == "needs a"), "{change}: {claims:?}");
    }
    check(
        r#"assertTrue(CardValidator.validate(card("a")).isEmpty()); assertEquals(1, card("a").cost);"#,
        &["a.cost 1"],
    );
}

#[test]
fn a_name_or_a_number_that_may_mean_something_else_is_unknown() {
    let test = |arguments: &str| format!(r#"@Test void t() {{ assertEquals({arguments}); }}"#);
    let (cost, outer) = (r#"card("a").cost"#, "static final int COST = 5;");
    for members in [
        format!("{outer} static class Paint {{ static final int COST = 1; }} {}", test(&format!("Paint.COST, {cost}"))),
        format!("{outer} static class Paint extends Tin {{}} {}", test(&format!("Paint.COST, {cost}"))),
        format!(
            "int cost() {{ return 5; }} static class Paint extends Tin {{}} {}",
            test(&format!("Paint.cost(), {cost}"))
        ),
        format!(
            "int n = 1; int n() {{ return n; }} @Nested class In {{ int n = 5; {} }}",
            test(&format!("n(), {cost}"))
        ),
        format!("static final double DELTA = 0.5 + 4; {}", test(&format!("5, {cost}, DELTA"))),
        test(&format!("5, {cost}, Limits.DELTA")),
        test(&format!("(int) ((double) 3 / 2 * 2), {cost}")),
        format!("double three = 3; {}", test(&format!("three / 2 * 2, {cost}"))),
    ] {
        assert_eq!(asserted(&members), ["needs a"], "{members}");
    }
    check(
        r#"var c = card("a"); assertEquals(1, c.cost, c.id); assertEquals("A", c.name, c.id + "'s");"#,
        &["a.cost 1", "a.name `A`"],
    );
}

#[test]
fn overloads_that_differ_only_by_type_are_no_endless_recursion() {
    let text = r#"class T { @Test void t() { CardConfigLoader.loadCards(); check(World.wolf()); }
        void check(Wolf wolf) { check(wolf.stats()); } void check(Stats stats) { check(stats.owner()); } }"#;
    assert!(!JavaFile::new(text).test_facts("T.java").unwrap().is_partial);
}

#[test]
fn endless_code_is_given_up() {
    for body in ["t();", "for (int i = 0; i >= 0; i = 1) {}", "String s = \"x\"; while (true) { s += s; }", "t(); t();"]
    {
        let text = format!("class T {{ @Test void t() {{ CardConfigLoader.loadCards(); {body} }} }}");
        assert!(JavaFile::new(&text).test_facts("T.java").unwrap().is_partial, "{body}");
    }
}

#[test]
fn starter_decks() {
    let text = r#"class PlayerDeckFactory { static final String A = "a", UNUSED = "u"; static final List<String> DECK = List.of(A, A);
        static List<String> other() { return List.of("b"); } static final List<String> TITLES = List.of("The Hermit"); }"#;
    let required_ids = JavaFile::new(text).test_facts("PlayerDeckFactory.java").unwrap().required_ids;
    assert_eq!(required_ids.iter().map(|(_, span)| &text[span.range()]).collect::<Vec<_>>(), ["\"a\"", "\"b\""]);
}

#[test]
fn faults_of_a_list() {
    let faults = |value: &str| {
        let text = format!("class T {{\n  Set<String> PENDING_UPGRADES = {value};\n  /*\n======= */\n}}\n");
        JavaFile::new(&text)
            .test_facts("T.java")
            .unwrap()
            .faults
            .into_iter()
            .map(|(fault, _)| fault)
            .collect::<Vec<_>>()
    };
    assert_eq!(faults(r#"Set.of("a", "b")"#), []);
    assert_eq!(faults(r#"Set.of("a", "b", "a")"#), [ListFault::Repeated("a".into())]);
    assert_eq!(faults("Set.of(\n<<<<<<< HEAD\n\"a\"\n=======\n\"b\"\n>>>>>>> main\n)"), [ListFault::Conflict]);
    for broken in [r#"Set.of("a" "b")"#, r#"Set.of("a",)"#, r#"Set.of("a)"#, r#"Set.of("a""#, "Set.of() }"] {
        assert_eq!(faults(broken), [ListFault::BrokenJava], "{broken}");
    }
}
