// What the pages have in common.

import { h } from "./dom.js";
import { arrange, direction } from "./order.js";

/**
 * @import {Content} from "./dom.js"
 * @import {Status} from "./api.js"
 * @typedef {(params: URLSearchParams, status: Status) => Promise<Content[]>} Page
 */

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/** @param {number} n @param {string} one @param {string} [many] */
export const plural = (n, one, many = `${one}s`) => `${count(n)} ${n === 1 ? one : many}`;

/** @param {number} part */
export const percent = (part) => (part > 0 && part < 0.005 ? "<1%" : `${Math.round(100 * part)}%`);

/** @param {number} n @param {number} base @param {string[]} units */
function scaled(n, base, units) {
	let i = 0;
	for (; n >= 999.5 && i < units.length - 1; i++) n /= base;
	return `${i === 0 || n >= 99.95 ? Math.round(n) : n.toPrecision(3)}\u00a0${units[i]}`;
}

/** @param {number} ns */
export const time = (ns) => scaled(ns, 1000, ["ns", "µs", "ms", "s"]);

/** @param {number} n */
export const bytes = (n) => scaled(n, 1024, ["B", "KiB", "MiB", "GiB"]);

/** Neighbouring jobs get hues far apart. @param {number} job */
export const hue = (job) => `--hue: ${Math.round((job * 137.5 + 75) % 360)};`;

/** @param {string} page @param {Record<string, string | number>} [params] */
export function href(page, params = {}) {
	const query = new URLSearchParams(Object.entries(params).filter(([, v]) => v !== "").map(([k, v]) => [k, String(v)]));
	return query.size > 0 ? `#${page}?${query}` : `#${page}`;
}

/** @param {string} name */
export const systemLink = (name) => h("a", { href: href("systems", { name }) }, name);

/** @param {string} text */
export const dim = (text) => h("span", { class: "dim" }, text);

/** @param {string} text */
export const note = (text) => h("p", { class: "note" }, text);

/** @param {string} text */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** @param {string[]} names */
export const chips = (names) => h("span", { class: "chips" }, names.map((name) => h("span", {}, name)));

/** Shows the end of a "file:line", and the whole on hover. @param {string} line */
export const place = (line) => h("code", { title: line }, line.split("/").slice(-2).join("/"));

/** @param {string} title @param {Content} aside @param {Content[]} content */
export const panel = (title, aside, ...content) =>
	h("section", { class: "panel" }, h("div", { class: "heading" }, h("h2", {}, title), h("div", { class: "aside" }, aside)), ...content);

/** A list with the details of its chosen row beside it. @param {Content} list @param {Content} details */
export const split = (list, details) => h("div", { class: "split" }, h("div", {}, list), h("div", { class: "details", tabindex: -1 }, details));

/** @param {Record<string, string>} figures */
export const tiles = (figures) =>
	h("dl", { class: "tiles" }, Object.entries(figures).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @param {number} part @param {string} label @param {string} [kind] */
export const bar = (part, label, kind = "") =>
	h("span", { class: `bar ${kind}` }, h("span", { class: "track" }, h("span", { style: `width: ${100 * part}%;` })), h("span", {}, label));

/** @param {{utilisation: number, chunks: number}} storage */
export const utilisation = (storage) =>
	bar(storage.utilisation, percent(storage.utilisation), storage.utilisation < 0.6 && storage.chunks > 1 ? "poor" : "good");

/**
 * A heading that starts with # is that of a column of figures.
 * @template T
 * @param {T[]} rows @param {string} empty @param {Record<string, (row: T) => Content>} columns
 */
export function table(rows, empty, columns) {
	if (rows.length === 0) return note(empty);
	const cells = Object.entries(columns);
	const name = Object.keys(columns).join();
	const align = (/** @type {string} */ heading) => (heading.startsWith("#") ? "figure" : undefined);
	return h("div", { class: "scroll" }, h("table", {},
		h("thead", {}, h("tr", {}, cells.map(([heading], column) => h("th", { class: align(heading), scope: "col", "aria-sort": direction(name, column) },
			h("button", { "data-table": name, "data-column": column }, heading.replace("#", "")))))),
		h("tbody", { "data-table": name }, arrange(name, rows.map((row) => h("tr", {}, cells.map(([heading, cell]) => h("td", { class: align(heading) }, cell(row)))))))));
}

/** A link that J and K stop at. @param {string} to @param {boolean} chosen @param {Content[]} content */
export const rowLink = (to, chosen, ...content) => h("a", { href: to, "data-row": true, "aria-current": chosen && "true" }, ...content);

/** A link that an arrow key follows. @param {"prev" | "next"} rel @param {string | false} to @param {string} text */
export const turn = (rel, to, text) => h("a", { class: "button", rel, href: to, role: "link", "aria-disabled": !to && "true" }, text);

/** Where a page of a list begins. @param {URLSearchParams} params */
export const offsetOf = (params) => Math.min(Math.max(Math.floor(Number(params.get("offset"))) || 0, 0), 2 ** 31 - 1);

/**
 * Says which part of a list is shown, and links to the parts beside it.
 * @param {{offset: number, shown: number, size: number, total: number}} part @param {(offset: number) => string} to
 */
export function pager({ offset, shown, size, total }, to) {
	const end = offset + shown;
	return [
		h("span", { id: "range", class: "dim" }, shown > 0 ? `${count(offset + 1)}–${count(end)} of ${count(total)}` : `${count(total)} found`),
		turn("prev", offset > 0 && to(Math.max(Math.min(offset, total) - size, 0)), "← Previous"),
		turn("next", end < total && to(end), "Next →"),
	];
}

/** What is typed here becomes the parameter q of the page's address. @param {string} q @param {string} placeholder */
export const searchBox = (q, placeholder) =>
	h("input", { type: "search", value: q, spellcheck: "false", autocapitalize: "off", "aria-label": "Search", placeholder });

/** Offers level "full" to a page that needs it. @param {Status} status @param {string} what */
export const needsFull = (status, what) =>
	status.level !== "full" && h("p", { class: "note" }, `${what} only at level “full”, which slows frames down. `,
		h("button", { "data-level": "full" }, "Record in full"));
