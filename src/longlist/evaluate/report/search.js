// Finding errors by what is typed.

const simplified = (text) => text.toLowerCase().replace(/[\s_]+/g, " ").trim();

// What an amount as printed may mean, such as "$1,204.50", "(1.204,50)" or "1 204,50 CR". Signs count for nothing.
function amountsIn(text) {
  const figures = text.match(/^[^\p{L}\d]*(\d[\d.,' ]*)[^\p{L}\d]*(?:cr|dr)?$/u)?.[1].replace(/[' ]/g, "");
  const english = /^(\d{1,3}(,\d{3})+|\d+)(\.\d+)?$/.test(figures) && figures.replaceAll(",", "");
  const european = /^(\d{1,3}(\.\d{3})+|\d+)(,\d+)?$/.test(figures) && figures.replaceAll(".", "").replace(",", ".");
  return [english, european].filter(Boolean).map(Number);
}

function indexOf(error) {
  const values = [...error.values.flatMap((row) => [row.expected, row.predicted]), ...error.record].map(simplified);
  const causes = [error.cause, ...error.values.map((row) => row.cause)].flatMap((name) => [name, data.causes[name] ?? ""]);
  const words = [data.documents[error.document], error.title, error.explanation, ...error.values.flatMap((row) => [row.field, row.remark])];
  return {
    text: [...[...words, ...causes, ...error.printed].map(simplified), ...values].join("\n"),
    amounts: values.flatMap((value) => amountsIn(value).slice(0, 1)),
  };
}

// The errors that have the phrase; failing any, those that have all its words.
function searched(errors, query) {
  const having = (terms) =>
    terms.reduce((found, term) => {
      const amounts = amountsIn(term);
      return found.filter((error) => {
        error.index ??= indexOf(error);
        return error.index.text.includes(term) || amounts.some((amount) => error.index.amounts.includes(amount));
      });
    }, errors);
  const whole = having(query ? [query] : []);
  return whole.length ? whole : having(query.split(" "));
}
