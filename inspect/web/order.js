// The order of the rows of tables. A table goes by its headings, and a row by its first cell.

/** @type {Map<string, {column: number, descending: boolean}>} */
const sorts = new Map();

/** The rows that each table had last, and at which address. @type {Map<string, {address: string, rows: Map<string, HTMLElement>}>} */
const drawn = new Map();

/** A finger leaves what it has tapped in the state :hover. */
let touched = false;
document.addEventListener("pointerover", (event) => {
	touched = event.pointerType === "touch";
});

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

/** @param {HTMLElement} row @param {number} column */
const textOf = (row, column) => row.children[column].textContent ?? "";

/** Names rows by their first cells, and numbers those that share one. @param {HTMLElement[]} rows */
function named(rows) {
	/** @type {Map<string, number>} */
	const seen = new Map();
	return new Map(rows.map((row) => {
		const text = textOf(row, 0);
		seen.set(text, (seen.get(text) ?? 0) + 1);
		return [`${seen.get(text)} ${text}`, row];
	}));
}

/**
 * Leaves each row where it was. One that has left the table is greyed, and new ones follow if there is room.
 * @param {Map<string, HTMLElement>} before @param {Map<string, HTMLElement>} now
 */
function holdStill(before, now) {
	for (const row of before.values()) {
		Object.assign(row, { className: "gone", title: "No longer in this list" });
		row.querySelector("[aria-current]")?.removeAttribute("aria-current");
	}
	return new Map([...new Map([...before, ...now])].slice(0, Math.max(before.size, now.size)));
}

/**
 * Sorts rows as chosen, but keeps them in their places while the pointer is over them.
 * @param {string} table @param {HTMLElement[]} unsorted
 */
export function arrange(table, unsorted) {
	const [sort, last] = [sorts.get(table), drawn.get(table)];
	let rows = named(unsorted);
	if (sort) rows = new Map([...rows].sort(([, a], [, b]) => compare(textOf(a, sort.column), textOf(b, sort.column)) * (sort.descending ? -1 : 1)));
	const pointedAt = !touched && document.querySelector("tbody:hover")?.getAttribute("data-table") === table;
	if (pointedAt && last?.address === location.hash) rows = holdStill(last.rows, rows);
	drawn.set(table, { address: location.hash, rows });
	return [...rows.values()].map((row) => row.cloneNode(true)); // the page takes nodes away from what it is given
}
