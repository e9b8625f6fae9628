// The page's measures. Every line of text is one `line` deep, and every gap is a whole number of lines.

#let given = json(bytes(sys.inputs.layout))
#let size = given.size * 1pt
#let line = given.line * 1pt
#let margin = given.margin * 1pt
#let gutter = 20pt
#let text-width = given.width * 1pt - 2 * margin
#let column-width = (text-width - (given.columns - 1) * gutter) / given.columns
#let below-baseline = 0.27 * line
#let shade = luma(236)

// Text of any size that takes up so many lines, and so stays on the baseline.
#let deep(lines, ..look) = text(top-edge: lines * line - below-baseline, ..look)

#let length-of(spans) = spans.map(span => span.first().len()).sum(default: 0)

#let words(spans) = for (said, bold, italic, anchor) in spans {
  let shown = if bold { strong(said) } else { said }
  if italic { shown = emph(shown) }
  if anchor == "" { shown } else {
    context if query(label(anchor)).len() == 1 { link(label(anchor), shown) } else { shown }
  }
}
