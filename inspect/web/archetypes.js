// How full the chunks are, and what splits them.

import { get } from "./api.js";
import { bar, bytes, chips, count, dim, href, offsetOf, pager, panel, percent, plural, rowLink, table, tiles, utilisation } from "./parts.js";

const pageSize = 100;

/** Returns the word of a search that asks for a component. @param {string} name */
const having = (name) => `+${name.replaceAll(" ", "")}`;

/** @type {import("./parts.js").Page} */
export async function archetypes(params) {
	const [all, fragmenters] = await Promise.all([get("archetypes"), get("fragmenters")]);
	const total = (/** @type {(a: import("./api.js").Archetype) => number} */ of) => all.reduce((sum, a) => sum + of(a), 0);
	const chunks = total((a) => a.chunks);
	const offset = offsetOf(params);
	const shown = all.slice(offset, offset + pageSize);
	const pages = pager({ offset, shown: shown.length, size: pageSize, total: all.length }, (first) => href("archetypes", { offset: first }));
	return [
		tiles({
			Archetypes: count(all.length),
			Chunks: count(chunks),
			Utilisation: percent(total((a) => a.utilisation * a.chunks) / (chunks || 1)),
			Memory: bytes(total((a) => a.bytes)),
		}),
		panel("Archetypes", shown.length < all.length && pages, table(shown, "No archetype is found here.", {
			Components: (a) => [
				rowLink(href("entities", { q: [...a.labels.map(having), "-*"].join(" ") }), false, a.labels.length > 0 ? chips(a.labels) : "none"),
				a.variants > 1 && dim(` in ${count(a.variants)} parts, by shared value`),
			],
			"#Entities": (a) => count(a.entities),
			"#Chunks": (a) => count(a.chunks),
			Utilisation: utilisation,
			"#Memory": (a) => bytes(a.bytes),
		})),
		panel("What fragments most", undefined, table(fragmenters, "No tag or shared value costs a chunk.", {
			Component: (f) => [rowLink(href("entities", { q: having(f.label) }), false, f.label), dim(f.shared ? ` shared, ${plural(f.values, "value")}` : " tag")],
			"#Chunks with it": (f) => count(f.chunks),
			"#Without it": (f) => count(f.chunks - f.excess),
			Excess: (f) => bar(f.excess / f.chunks, percent(f.excess / f.chunks), "poor"),
		})),
	];
}
