// What differs between a marked moment and a later one.

import { get } from "./api.js";
import { h } from "./dom.js";
import { count, dim, href, note, offsetOf, pager, panel, rowLink, searchBox, table } from "./parts.js";

const pageSize = 100;

/** @param {string} text */
const value = (text) => (text === "absent" ? dim(text) : h("code", {}, text));

/** @type {import("./parts.js").Page} */
export async function diff(params) {
	const [q, offset] = [params.get("q") ?? "", offsetOf(params)];
	const { marked, compared, rewound, total, hints, differences } = await get("diff", { q, offset: String(offset), limit: String(pageSize) });
	const unmarked = marked === undefined;
	const moments = panel(unmarked ? "No moment is marked" : `Marked at tick ${count(marked)}`, [
		h("button", { "data-post": "mark" }, "Mark this moment"),
		!unmarked && h("button", { "data-post": "compare" }, "Compare with now"),
		!unmarked && h("button", { "data-post": "unmark" }, "Forget"),
	], note("Mark a moment, let the world run or step it, and compare. Resources count only if they have SaveState."));
	if (unmarked || compared === undefined) return [moments];
	return [moments, panel(`From tick ${count(marked)} to tick ${count(compared)}`,
		pager({ offset, shown: differences.length, size: pageSize, total }, (first) => href("diff", { q, offset: first || "" })),
		searchBox(q, "Part of a name, type or field, +Only or -Not a component, or an id such as 41:3"),
		rewound && note("The world was reset or restored in between, so an id may mean one entity before and another after."),
		total === 0 && hints.map(note),
		table(differences, q || offset > 0 ? "No difference is found here." : "Nothing differs.", {
			Entity: (d) => d.entity !== "none" && [rowLink(href("entities", { q: d.entity }), false, h("code", {}, d.entity)), ` ${d.name}`],
			Component: (d) => d.type || dim(d.before === "absent" ? "spawned" : "destroyed"),
			Field: (d) => h("code", {}, d.field),
			Before: (d) => value(d.before),
			After: (d) => value(d.after),
		}))];
}
