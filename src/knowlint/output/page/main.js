// The page as a whole.

function heading({ name, commit, hooks, generated_at }) {
  const facts = [minuteOf(generated_at), commit && `work tree at ${commit.slice(0, 7)} · hooks ${hooks}`].filter(Boolean).join(" · ");
  const title = el("div", el("p.brand", "knowlint report"), el("h1", name));
  return el("header.top", title, el("div.controls", note(facts), el("button", { onclick: switchTheme }, "Light / dark")));
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function notices({ files, ignored }) {
  return [
    !files.length && el("p.notice", "No knowledge files were found. Name your own with ", el("code", "include"), " in ", el("code", ".knowlint.toml"), "."),
    ignored.length && el("p.notice", `Git ignores ${ignored.slice(0, 5).join(", ")}${ignored.length > 5 ? " and more" : ""}, so commits will not see it.`),
  ];
}

function tile(target, label, tone, value, detail) {
  return el(`a.tile.${tone}`, { href: `#${target}` }, el("span", label), el("b", value), el("span.detail", detail));
}

function tiles({ findings, files, anchors, graphs, events }) {
  const [file] = fullest(files);
  const totals = anchorTotals(anchors);
  const checked = totals.sound + faultsIn(totals);
  const verdict = errorsIn(findings) ? "bad" : findings.length ? "warn" : files.length ? "good" : "";
  const links = sum(graphs, (graph) => graph.relationships.length);
  return el(
    "nav.tiles",
    tile("findings", "Findings", verdict, number(findings.length), tally(findings) || `in ${plural(files.length, "file")}`),
    file
      ? tile("room", "Fullest file", fullnessTone(shareOf(file.nearest)), percent(shareOf(file.nearest)), file.path.split("/").at(-1))
      : tile("room", "Fullest file", "", "–", "none has a limit"),
    checked
      ? tile("anchors", "Sound anchors", faultsIn(totals) ? "warn" : "good", percent(totals.sound / checked), `${number(totals.sound)} of ${number(checked)} checked`)
      : tile("anchors", "Sound anchors", "", "–", "none to check"),
    tile("entities", "Entities", "", number(sum(graphs, (graph) => graph.entities.length)), plural(links, "relationship")),
    tile("events", "Events", "", number(sum(events, (row) => row.count)), events.length ? `last on ${events.at(-1).day}` : "none recorded"),
  );
}

const data = JSON.parse(document.getElementById("data").textContent);
document.title = `${data.name} · knowlint report`;
document.body.append(
  el(
    "main",
    heading(data),
    tiles(data),
    notices(data),
    findingsCard(data),
    el("div.pair", roomCard(data), anchorsCard(data)),
    entitiesCard(data),
    el("div.pair.uneven", eventsCard(data), kindsCard(data)),
    el("div.pair", costsCard(data), qualityCard(data)),
    el("footer", `Made by ${data.generator}`),
  ),
);
