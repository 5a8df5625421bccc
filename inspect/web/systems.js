// What each system costs, why it ran, and what it changed.

import { get } from "./api.js";
import { h } from "./dom.js";
import { bar, bytes, chips, count, dim, href, needsFull, note, panel, place, plural, rowLink, split, table, time, utilisation } from "./parts.js";

/** @import {Change, Status, System, Times, Wake} from "./api.js" */

/** @param {Times} times */
const mean = (times) => times.elapsedNs / (times.runs || 1);

/** Totals the steps that a fixed-step system takes in one update. @param {System} system */
const cost = (system) => system.elapsedNs / (system.updates || 1);

/** @type {import("./parts.js").Page} */
export async function systems(params, status) {
	const [all, changes] = await Promise.all([get("systems"), get("changes")]);
	const watches = (/** @type {System} */ system) => system.jobs.some((job) => job.watches.length > 0);
	const chosen = all.find((system) => system.name === params.get("name")) ?? all.find(watches) ?? all.at(0);
	const wakes = chosen?.jobs.length ? await get("wakes", { system: chosen.name }) : [];
	const slowest = Math.max(1, ...all.map(cost));
	return [split([
		panel("Systems", h("button", { "data-post": "reset" }, "Reset counts"), table(all, "The world has no systems.", {
			System: (s) => [rowLink(href("systems", { name: s.name }), s === chosen, s.name), !s.enabled && dim(" disabled")],
			"Time an update": (s) => (s.runs > 0 ? bar(cost(s) / slowest, time(cost(s))) : dim("not run")),
			"#Steps": (s) => s.updates > 0 && (s.runs / s.updates).toFixed(1),
			"#Entities": (s) => count(s.entities),
			Utilisation: (s) => s.chunks > 0 && utilisation(s),
			"#Memory": (s) => bytes(s.bytes),
		})),
		panel("Structural changes", undefined, needsFull(status, "They are counted"), changeTable(changes, status)),
	], chosen && [
		panel(chosen.name, dim(`in ${chosen.group} · ${plural(chosen.runs, "run")}`),
			h("ul", { class: "items" }, chosen.jobs.map((job) => h("li", {},
				h("a", { href: href("graph", { job: job.id }) }, job.name), dim(` ${job.mode} · ${time(mean(job))} a run`),
				job.watches.length > 0 && h("div", { class: "reason" }, "Watches ", chips(job.watches))))),
			chosen.skipped > 0 && note(`${plural(chosen.skipped, "command")} found the target dead.`)),
		panel("Why it ran", undefined, needsFull(status, "Writes are traced"),
			wakes.length > 0 ? h("ul", { class: "items" }, wakes.map(describe))
				: status.level === "full" && note(watches(chosen) ? "Nothing has passed its change filters." : "It watches no component, so it runs on all that it matches.")),
	])];
}

/** @param {Change[]} changes @param {Status} status */
const changeTable = (changes, status) => (changes.length > 0 || status.level === "full") && table(changes, "There have been none.", {
	By: (c) => c.system,
	Kind: (c) => [h("code", {}, c.kind), !c.deferred && dim(" direct")],
	"#Count": (c) => count(c.count),
	"#Found dead": (c) => count(c.skipped),
	"#Time": (c) => time(c.timeNs),
});

/** @param {Wake} wake */
function describe(wake) {
	const most = 4;
	return h("li", {},
		h("b", {}, `${wake.component} ${wake.cause}`.trim()), wake.writer && [wake.component ? " by " : " because of ", h("b", {}, wake.writer)], wake.line && [" at ", place(wake.line)],
		h("div", { class: "reason" }, `${plural(wake.chunks.length, "chunk")} passed the filter of ${wake.job} at tick ${count(wake.tick)}`,
			wake.chunks.slice(0, most).map((chunk) => h("div", { class: "dim" },
				`${plural(chunk.entities, "entity", "entities")} from `, h("a", { href: href("entities", { id: chunk.first }) }, chunk.first), ` in ${chunk.archetype}`)),
			wake.chunks.length > most && h("div", { class: "dim" }, `and ${count(wake.chunks.length - most)} more`)));
}
