// Makes a part of the page equal to a fresh copy. Only what changed is touched, so focus, selection and scroll stay.
// An element with `data-whole` is left alone for as long as it has the same id, and is then replaced.
export function patch(shown, fresh) {
  if (shown.isEqualNode(fresh) || (shown.id && fresh.hasAttribute("data-whole"))) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);

  // A child is paired by its id or, without one, with the next of its kind.
  const spare = Map.groupBy(shown.childNodes, keyOf);
  const children = [...fresh.childNodes].map((child) => {
    const partner = spare.get(keyOf(child))?.shift();
    if (partner) patch(partner, child);
    return partner ?? child;
  });
  for (const leftOver of [...spare.values()].flat()) leftOver.remove();
  let next = shown.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else shown.insertBefore(child, next);
  }
}

function keyOf(node) {
  return node.id || node.nodeName;
}
