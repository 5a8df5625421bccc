// Builds and updates elements. A string only ever becomes a text node or the
// value of an attribute, so no name or value from the world can become markup.

/**
 * @typedef {Node | string | false | undefined} Leaf
 * @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Content
 * @typedef {Record<string, string | number | boolean | undefined>} Attributes
 */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Content[]} children
 */
function fill(element, attributes, children) {
	for (const [name, value] of Object.entries(attributes)) {
		if (value !== undefined && value !== false) set(element, name, value === true ? "" : String(value));
	}
	for (const child of children.flat(3)) {
		if (child) element.append(child);
	}
	return element;
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {string} value */
function set(element, name, value) {
	if (name === "style") element.style.cssText = value; // the security policy forbids the attribute
	else element.setAttribute(name, value);
}

/** @param {string} tag @param {Attributes} attributes @param {Content[]} children */
export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Content[]} children */
export const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Makes the content of an element what is given, and keeps the nodes that can
 * stay, so that focus, selection and scrolling survive a live update.
 * @param {string} selector @param {Content[]} content
 */
export function show(selector, ...content) {
	const element = document.querySelector(selector);
	if (element) patchChildren(element, h("div", {}, ...content));
}

/** @param {Element} live @param {Element} wanted */
function patchChildren(live, wanted) {
	const children = [...wanted.childNodes];
	// A node with a key is never moved, which would take the focus from it: its siblings come and go around it.
	const keys = new Set(children.map(keyOf));
	for (const old of [...live.childNodes]) {
		if (keyOf(old) !== null && !keys.has(keyOf(old))) old.remove();
	}
	const present = new Set([...live.childNodes].map(keyOf));
	children.forEach((child, i) => {
		const old = live.childNodes[i];
		if (!old) live.append(child);
		else if (keyOf(child) !== null && !present.has(keyOf(child))) old.before(child);
		else if (old.nodeName !== child.nodeName || keyOf(old) !== keyOf(child)) old.replaceWith(child);
		else if ((old instanceof HTMLElement || old instanceof SVGElement) && child instanceof Element) patch(old, child);
		else if (old.nodeValue !== child.nodeValue) old.nodeValue = child.nodeValue;
	});
	while (live.childNodes.length > children.length) live.lastChild?.remove();
}

/** A node with another data-key stands for another thing, and is never reused for it. @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/** @param {HTMLElement | SVGElement} live @param {Element} wanted */
function patch(live, wanted) {
	for (const name of live.getAttributeNames()) {
		if (!wanted.hasAttribute(name)) live.removeAttribute(name);
	}
	for (const { name, value } of wanted.attributes) {
		if (live.getAttribute(name) !== value) set(live, name, value);
	}
	if (live instanceof HTMLInputElement && !(drafts.has(live) && live === document.activeElement)) revert(live);
	patchChildren(live, wanted);
}

/** Fields with text that has been typed and not sent, which updates leave alone. @type {WeakSet<HTMLInputElement>} */
export const drafts = new WeakSet();

/** Shows the world's value. A field that is selected stays so, to be typed over. @param {HTMLInputElement} input */
function revert(input) {
	drafts.delete(input);
	input.setCustomValidity("");
	if (input.value === input.defaultValue) return;
	const selected = input === document.activeElement && input.selectionStart !== input.selectionEnd;
	input.value = input.defaultValue;
	if (selected) input.select();
}
