// A unit in the form that its number calls for. The `unit_forms` filter gives the translated forms for sample counts.
const rules = new Intl.PluralRules(document.documentElement.lang);

export function unitFor(amount, forms) {
  const samples = Object.entries(JSON.parse(forms));
  const [, word] = samples.find(([count]) => rules.select(count) === rules.select(amount)) ?? samples.at(-1);
  return word;
}
