// Searches the entities, and shows and edits one.

import { find, get } from "./api.js";
import { h } from "./dom.js";
import { chips, count, dim, href, note, offsetOf, pager, panel, plural, rowLink, searchBox, split, table } from "./parts.js";

/** @import {Component, Entity, Field} from "./api.js" */

const pageSize = 50;

/** @type {import("./parts.js").Page} */
export async function entities(params, status) {
	const [q, id] = [params.get("q") ?? "", params.get("id") ?? ""];
	const offset = offsetOf(params);
	const page = await get("entities", { q, offset: String(offset), limit: String(pageSize) });
	const shown = id || page.entities.at(0)?.id;
	const entity = shown ? await find("entities", shown) : undefined;
	const to = (/** @type {{id?: string, offset?: number}} */ change) => href("entities", { q, offset: offset || "", id, ...change });
	return [split(
		panel("Entities", pager({ offset, shown: page.entities.length, size: pageSize, total: page.total }, (first) => to({ offset: first })),
		searchBox(q, "Part of a name, +With or -Without a component, or an id such as 41:3"),
		page.hints.map(note),
		table(page.entities, "No entity is found here.", {
			Id: (e) => rowLink(to({ id: e.id }), e.id === shown, h("code", {}, e.id)),
			Name: (e) => e.name,
			Components: (e) => chips(e.labels),
		})),
		entity ? [details(entity, (other) => to({ id: other })), !status.editable && note("To edit values, pass inspect.Editable() to the handler, or --edit to the demo.")]
			: shown && note(`Entity ${shown} is not alive.`))];
}

/** @param {Entity} entity @param {(id: string) => string} to */
function details(entity, to) {
	return h("div", { "data-key": entity.id, id: "entity" },
		panel(entity.name || "Entity", h("code", {}, entity.id),
			entity.components.length === 0 && note("It has no components."),
			h("ul", { class: "items" }, entity.components.map((component) => h("li", { "data-key": component.label },
				h("b", {}, component.label), dim(remarks(component)),
				fields(component.fields, to, `entities/${entity.id}/${encodeURIComponent(component.label)}`, component.label),
				cut(component))))),
		entity.links.length > 0 && panel("Links", undefined, h("ul", { class: "items" }, entity.links.map((link) => h("li", {},
			h("b", {}, link.relation), link.role === "target" ? " to " : " from ",
			h("a", { href: to(link.entity) }, h("code", {}, link.entity), ` ${link.name}`),
			fields(link.fields, to, "", link.relation), cut(link)))),
		entity.moreLinks.map((kind) => note(`Only the first 100 links of ${kind} are shown.`))));
}

/** @param {{truncated: boolean, fields: Field[]}} value */
const cut = (value) => value.truncated && h("div", { class: "dim" }, `Only the first ${count(value.fields.length)} fields are shown.`);

/** @param {Component} component */
function remarks({ kind, length, enabled }) {
	const words = [kind === "buffer" ? `buffer of ${plural(length, "element")}` : kind !== "data" && kind, !enabled && "switched off"];
	return ` ${words.filter(Boolean).join(", ")}`;
}

/** @param {Field[]} list @param {(id: string) => string} to @param {string} put @param {string} owner */
function fields(list, to, put, owner) {
	return list.length > 0 && h("dl", { class: "facts fields" }, list.map(({ path, type, value, editable }) => {
		const link = type === "ecs.Entity" && value !== "none" && h("a", { href: to(value) }, editable ? "open" : value);
		const quoted = /[\r\n]/.test(value); // a field of one line would drop the breaks
		const input = editable && h("input", { value: quoted ? JSON.stringify(value) : value, "data-quoted": quoted, "data-put": put, "data-path": path, spellcheck: "false", "aria-label": `${owner} ${path}`, title: "Enter sets it" });
		return [h("dt", { title: type }, path || "value"), h("dd", {}, input ? h("form", { "data-key": path, novalidate: true }, input, link) : link || value)];
	}));
}
