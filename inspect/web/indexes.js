// How jobs find other entities: through joins, by key and by position.

import { get } from "./api.js";
import { h } from "./dom.js";
import { count, dim, panel, table } from "./parts.js";

/** @type {import("./parts.js").Page} */
export async function indexes() {
	const [joins, keyed, spatial] = await Promise.all([get("joins"), get("indexes"), get("neighbours")]);
	return [
		panel("Joins", undefined, table(joins, "No system or observer has a join.", {
			Field: (j) => h("code", {}, j.field),
			Through: (j) => h("code", {}, j.link),
			Tags: (j) => [j.up && "up", j.optional && "optional", j.without && "without"].filter(Boolean).join(", ") || dim("none"),
			"#Entities that its query matches": (j) => count(j.matches),
		})),
		panel("Indexes by key", undefined, table(keyed, "The world has no indexes by key.", {
			Key: (x) => h("code", {}, x.key),
			"Read by": (x) => x.readers.join(", ") || dim("no system"),
			"#Entities": (x) => (x.built ? count(x.entities) : dim("not used yet")),
			"#Keys": (x) => (x.built ? count(x.keys) : ""),
			"#Shared keys": (x) => (x.built ? count(x.shared) : ""),
		})),
		panel("Spatial indexes", spatial.length > 0 && dim("As each was last built"), table(spatial, "No system or observer searches for neighbours.", {
			Field: (x) => h("code", {}, x.field),
			Position: (x) => h("code", {}, x.position),
			"#Entities": (x) => count(x.entities),
			"#Cell width": (x) => (x.cell > 0 ? String(Number(x.cell.toPrecision(4))) : dim("not built yet")),
		})),
	];
}
