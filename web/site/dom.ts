export function find<Found extends Element>(root: ParentNode, selector: string, kind: new () => Found): Found {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** A copy of what a `<template>` holds. */
export function copyOf(template: string): DocumentFragment {
  return document.importNode(find(document, template, HTMLTemplateElement).content, true);
}
