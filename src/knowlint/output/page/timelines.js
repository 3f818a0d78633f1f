// The states that each entity has been in.

const periodDays = (period) => `${period.first_day} to ${period.last_day ?? "now"}`;

/** Returns the chart, and a function that narrows it to some entities. An open state lasts until `today`. */
function drawTimelines(graph, today, room, choose) {
  const changed = (entity) => timeOf(entity.history.at(-1).first_day);
  const entities = graph.entities.filter((entity) => entity.history.length).sort((a, b) => changed(b) - changed(a));
  if (!entities.length) return [null, () => {}];
  const periods = entities.flatMap((entity) => entity.history);
  const start = least(periods, (period) => timeOf(period.first_day));
  const end = Math.max(timeOf(today), most(periods, (period) => timeOf(period.last_day ?? period.first_day))) + DAY;
  const share = (time) => (time - start) / (end - start);
  // A state is also written out, so hues may repeat.
  const states = [...new Set(periods.map((period) => period.state))];
  const tones = new Map(states.map((state, at) => [state, `hue${at % HUES}`]));

  function stretch(period) {
    const [from, to] = [share(timeOf(period.first_day)), period.last_day ? share(timeOf(period.last_day)) : 1];
    const title = [period.state, periodDays(period), period.trigger].filter(Boolean).join(" · ");
    const style = { left: width(from), width: width(to - from) };
    return el(`span.period.${tones.get(period.state)}`, { title, style }, period.state);
  }
  function row(entity) {
    const name = el("button.name", { title: entity.name, onclick: () => choose(entity.id) }, entity.name);
    return el("li", name, el("div.track", entity.history.map(stretch)), el("span.now", entity.state));
  }
  const ticks = dateTicks(start, end, Math.max(room / 150, 2)).filter(([time]) => share(time) < 0.93);
  const axis = el("div.track", ticks.map(([time, label]) => el("span.date", { style: { left: width(share(time)) } }, label)));
  const rows = el("div");
  function narrow(ids) {
    const shown = entities.filter((entity) => !ids || ids.has(entity.id));
    put(rows, shown.length ? paged("ul.timelines", shown, 10, row) : empty("No timeline matches."));
  }
  const heading = el("header", el("h3", "State timelines"), note("The latest change first"));
  return [el("div.past", heading, el("div.axis", el("span"), axis, el("span.now.quiet", "Now")), rows), narrow];
}
