// The views of the findings. Each returns the nodes to show.

const placeColumn = () =>
  column(
    "Place",
    (row) => placeLink(row),
    (row) => row.pair,
    "place",
  );
const byRule = (row) => `${row.source} ${row.target}`;
const classColumn = column("Class", classLabel, (row) => `${row.class} ${row.type}`);
const byClass = { Class: (row) => row.class, Type: (row) => row.type };
const meter = (share) => [
  h("span", { class: "meter" }, h("i", { style: `width:${100 * share}%` })),
  h("span", { class: "share" }, percent(share)),
];

// Passages are found by their rules, and those are never letters alone.
const policyRule = (row) =>
  row.scope === "letters" ? ["the letters ", change(row.source, row.target)] : ruleLink(row);

function policyColumns() {
  const exceptions = (row) =>
    row.applied === row.chances
      ? ""
      : link(
          "policies",
          { habit: row.habit },
          [
            row.kept && `${count(row.kept)} ${row.source ? "kept" : "left out"}`,
            row.otherwise && `${count(row.otherwise)} otherwise`,
          ]
            .filter(Boolean)
            .join(", "),
        );
  const applied = column(
    "Applied",
    (row) => `${count(row.applied)} of ${count(row.chances)}`,
    (row) => row.applied,
    "figure",
  );
  return [
    column("Rule", policyRule, byRule),
    column(
      "Condition",
      (row) => h("span", { dir: "ltr" }, row.condition),
      (row) => row.condition,
    ),
    classColumn,
    versionsColumn(),
    applied,
    figure("Rate", "rate", meter),
    column("Exceptions", exceptions, (row) => row.chances - row.applied),
  ];
}

const POLICY_KINDS = {
  substantive: ["Substantive", "These change the wording."],
  accidental: ["Accidental", "Spelling, dialect, case, word division and punctuation."],
};

function policiesView() {
  const [habit, own] = [numberIn("habit"), rowsOf("policies")];
  const asked = allRows("policies").find((row) => row.habit === habit);
  if (habit !== null && !asked) throw new AddressError("habit");
  // After a change of the comparison, the same rule there.
  const policy = asked && (own.includes(asked) ? asked : own.find((row) => byRule(row) === byRule(asked)));
  if (policy) return exceptionsView(policy);
  return [
    h("h2", {}, "Policies"),
    lead(
      "Rules that a version applies at three quarters of its chances or more, wherever their condition holds. ",
      "At an exception the old reading was kept there, or changed otherwise.",
    ),
    ...Object.entries(POLICY_KINDS).map(([kind, [heading, about]]) => {
      const rows = own.filter((row) => row.kind === kind);
      return panel(
        heading,
        about,
        searchable("policies", policyColumns(), {
          filters: byClass,
          least: { Applied: (row) => row.applied },
          rows,
          part: kind,
        }),
      );
    }),
  ];
}

function exceptionsView(policy) {
  const rows = allRows("exceptions").filter((row) => row.habit === policy.habit);
  const missed = policy.chances - policy.applied;
  const columns = [
    placeColumn(),
    column(policy.source_version, (row) => inContext(row, h("mark", {}, row.found || "∅")), null, "wide"),
    plain(policy.target_version, "reading", words),
    plain("Outcome", "outcome"),
  ];
  return [
    h("h2", {}, "Exceptions to ", policyRule(policy), policy.condition && `, ${policy.condition}`),
    lead(
      versionsOf(policy),
      `: applied ${plural(policy.applied, "time")} of ${count(policy.chances)} chances.`,
      rows.length < missed && ` Here are ${count(rows.length)} of the ${count(missed)} exceptions.`,
    ),
    searchable("exceptions", columns, { filters: { Outcome: (row) => row.outcome }, rows }),
  ];
}

function termsView() {
  const sections = groupBy(rowsOf("terms"), (row) =>
    JSON.stringify([row.source_version, row.target_version, row.section]),
  );
  const rows = sections.map((terms) => ({ ...terms[0], terms, term: terms.map((row) => row.term).join(" ") }));
  const list = (rises) => (row) =>
    row.terms
      .filter((term) => term.target_count > term.source_count === rises)
      .map((term) =>
        h(
          "span",
          { class: "term" },
          words(term.term),
          " ",
          h("small", {}, `${term.source_count} → ${term.target_count}`),
        ),
      );
  const [gained, lost] = report.directed ? ["Gained", "Lost"] : ["More in the second", "More in the first"];
  return [
    h("h2", {}, "Key terms"),
    lead(
      "The terms that each section has more or less of, with their counts in the two versions. Spelling does not count.",
    ),
    searchable(
      "terms",
      [
        column(
          "Section",
          (row) => name(row.section),
          (row) => row.number,
          "place",
        ),
        versionsColumn(),
        column(gained, list(true), null, "half"),
        column(lost, list(false), null, "half"),
      ],
      { rows },
    ),
  ];
}

function slipsView() {
  const reading = column(
    "Reading",
    (row) => inContext(row, h("mark", {}, row.reading)),
    (row) => row.reading,
    "wide",
  );
  const slips = [
    placeColumn(),
    plain("Version", "version"),
    reading,
    plain("Expected", "expected", words),
    plain("Kind", "kind"),
    column("Why", (row) => reasonOf(row.reason)),
  ];
  const shared = [
    placeColumn(),
    showsVersions() &&
      column(
        "Shared by",
        (row) => [name(row.source_version), ", ", name(row.target_version)],
        (row) => `${row.source_version} ${row.target_version}`,
      ),
    reading,
    column("The others", (row) => words(row.others)),
  ];
  return [
    h("h2", {}, "Likely slips"),
    lead(
      "A strict policy missed or reversed, or a non-word that no other version has. The slip may be the transcriber's: check the source before you cite it.",
    ),
    searchable("slips", slips, { filters: { Kind: (row) => row.kind, Version: (row) => row.version } }),
    report.versions.length > 2 &&
      panel(
        "Rare readings that only two versions share",
        "Where two versions share many, one has probably copied the other.",
        searchable("shared_readings", shared),
      ),
  ];
}

// A reason is English around a user's words, which must not turn it round.
const reasonOf = (text) => text.split(/( → | in (?=\d)|, (?=\d))/).map(name);

function fingerprintsView() {
  const habit = column(
    "Has",
    (row) =>
      link(
        "passages",
        { rule: JSON.stringify([row.source, row.target]), either: 1 },
        words(row.target),
        " for ",
        words(row.source),
      ),
    (row) => row.target,
  );
  const version = plain("Version", "version");
  const telltales = allRows("telltales");
  const score = ([{ right, held_out: samples }]) =>
    `Chosen on two thirds of the sections, ${plural(telltales.length, "rule")} named the right version for ${count(right)} of ${count(samples)} samples from the other third.`;
  return [
    h("h2", {}, "Fingerprints"),
    lead("Each version's characteristic rules: how often it has one word where another version has the other."),
    searchable(
      "fingerprints",
      [
        version,
        habit,
        classColumn,
        figure("Rate", "rate", meter),
        figure("In the others", "rate_of_others", meter),
        figure("Uses", "applied"),
        figure("z", "z", decimals(2)),
      ],
      { filters: { Version: (row) => row.version, Class: byClass.Class }, least: { Uses: (row) => row.applied } },
    ),
    telltales.length > 0 &&
      panel(
        "The fewest rules that tell the versions apart",
        score(telltales),
        grid("telltales", telltales, [version, habit, classColumn, figure("z", "z", decimals(2))]),
        leftOut("telltales"),
      ),
  ];
}

function breaksView() {
  const stretch = (heading, side) =>
    column(
      heading,
      (row) => [
        h("div", {}, meter(row[`rate_${side}`]), h("span", { class: "quiet" }, ` of ${count(row[`chances_${side}`])}`)),
        h("small", {}, name(row[side])),
      ],
      (row) => row[`rate_${side}`],
    );
  return [
    h("h2", {}, "Breaks"),
    lead(
      "Places where the rate of a rule changes. Several at one place suggest another hand; one alone may follow from the subject.",
    ),
    searchable(
      "breaks",
      [
        placeColumn(),
        versionsColumn(),
        column("Rule", ruleLink, byRule),
        classColumn,
        stretch("Before", "before"),
        stretch("From here", "after"),
        figure("Bits", "bits", decimals(0)),
      ],
      { filters: byClass, least: { Chances: (row) => row.chances_before + row.chances_after } },
    ),
  ];
}

function variantsView() {
  const versions = (row) =>
    (row.versions ??= [
      ...new Set([0, 1].flatMap((side) => row.places.map(([number]) => report.comparisons[number][side]))),
    ]);
  const rule = column(
    "Variant",
    (row) => link("passages", { variant: row.number }, change(row.source, row.target)),
    byRule,
  );
  const seen = column("Versions", (row) => names(versions(row), 8));
  return [
    h("h2", {}, "Variants"),
    lead("The words and phrases that stand for each other, best supported first. Choose one to see its passages."),
    searchable(
      "variants",
      [
        rule,
        classColumn,
        figure("Places", "count"),
        figure("Confidence", "confidence", decimals(2)),
        showsVersions() && seen,
      ],
      { filters: { ...byClass, ...(showsVersions() && { Version: versions }) }, least: { Places: (row) => row.count } },
    ),
  ];
}
