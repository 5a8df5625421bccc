// The order of the rows of tables. A table goes by its headings, and a row by its first cell.

/** @type {Map<string, {column: number, descending: boolean}>} */
const sorts = new Map();

/** The places that the rows of each table had last. @type {Map<string, Map<string, number>>} */
const places = new Map();

/** @type {Record<string, number>} */
const units = { µs: 1e3, ms: 1e6, s: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };

const collator = new Intl.Collator("en", { numeric: true });

/** Reads a figure such as "1,200", "<1%" or "3.5 ms". Other text is NaN. @param {string} text */
function figure(text) {
	const [, below, digits, unit] = /^(<?)([\d,.]+)\s?(%|\p{L}*)$/u.exec(text) ?? [];
	return Number(digits?.replaceAll(",", "")) * (units[unit] ?? 1) * (below ? 0.5 : 1);
}

/** Figures come after other text, such as "not run". @param {string} a @param {string} b */
function compare(a, b) {
	const [x, y] = [figure(a), figure(b)];
	return Number.isNaN(x) || Number.isNaN(y) ? Number(Number.isNaN(y)) - Number(Number.isNaN(x)) || collator.compare(a, b) : x - y;
}

/** Goes from descending to ascending, and then back to the world's order. @param {string} table @param {number} column */
export function cycleSort(table, column) {
	const sort = sorts.get(table);
	if (sort?.column !== column) sorts.set(table, { column, descending: true });
	else if (sort.descending) sort.descending = false;
	else sorts.delete(table);
}

/** @param {string} table @param {number} column */
export function direction(table, column) {
	const sort = sorts.get(table);
	return sort?.column === column && (sort.descending ? "descending" : "ascending");
}

/**
 * Sorts rows as chosen, but keeps their order while the pointer is over them.
 * @param {string} table @param {HTMLElement[]} rows
 */
export function arrange(table, rows) {
	const text = (/** @type {HTMLElement} */ row, column = 0) => row.children[column].textContent ?? "";
	const sort = sorts.get(table);
	if (sort) rows.sort((a, b) => compare(text(a, sort.column), text(b, sort.column)) * (sort.descending ? -1 : 1));
	if (document.querySelector("tbody:hover")?.getAttribute("data-table") === table) {
		const place = (/** @type {HTMLElement} */ row) => places.get(table)?.get(text(row)) ?? Number.MAX_SAFE_INTEGER;
		rows.sort((a, b) => place(a) - place(b));
	}
	places.set(table, new Map(rows.map((row, i) => [text(row), i])));
	return rows;
}
