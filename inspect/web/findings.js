// What the diagnostics have found amiss.

import { get } from "./api.js";
import { h } from "./dom.js";
import { href, needsFull, note, panel, place, plural, rowLink, sentence } from "./parts.js";

/** @type {import("./parts.js").Page} */
export async function findings(_, status) {
	const all = await get("findings");
	return [panel(plural(all.length, "finding"), h("button", { "data-post": "reset" }, "Forget and look again"),
		needsFull(status, "Loops, phantom writes, false dependencies and overwritten sets are seen"),
		all.length === 0 && note("Nothing is amiss in what has been recorded."),
		h("ul", { class: "items findings" }, all.map(describe)))];
}

/** @param {import("./api.js").Finding} finding */
function describe({ fault, systems, components, lines, message }) {
	const cut = message.lastIndexOf("; ");
	const links = systems.map((name) => rowLink(href("systems", { name }), false, name));
	const subject = fault === "feedback loop"
		? links.map((link, i) => [link, h("span", { class: "through" }, components[i])]).flat().concat(h("span", {}, systems[0]))
		: [links.at(0) ?? rowLink(href("archetypes"), false, components[0]), links.length > 0 && h("span", { class: "through" }, components[0]), ...links.slice(1)];
	return h("li", {},
		h("h3", {}, fault),
		h("div", {},
			h("div", { class: "subject" }, subject),
			h("p", {}, sentence(message.slice(0, cut))),
			h("p", { class: "remedy" }, sentence(message.slice(cut + 2))),
			h("div", { class: "places" }, lines.map(place))));
}
