// Lays out a handout, whose blocks are described in blocks.py. They come as data, and nothing evaluates them.

#import "measures.typ": *
#import "grids.typ": show-grid

#let handout = json(bytes(sys.inputs.document))
#let top-level = calc.min(2, ..handout.body.filter(b => b.block == "Heading").map(b => b.level))

#set document(title: handout.title.replace("\u{200b}", ""), date: none)
#set text(font: "Libertinus Serif", size: size, top-edge: line - below-baseline, bottom-edge: -below-baseline)
#set par(leading: 0pt, spacing: 0pt, justify: given.columns == 1 or column-width > 23 * size, first-line-indent: size)
#set block(spacing: 0pt)
#set list(indent: 0.3em, spacing: 0pt)
#set enum(indent: 0.3em, spacing: 0pt)
#set columns(gutter: gutter)
#set page(
  width: given.width * 1pt,
  height: given.height * 1pt,
  margin: (x: margin, top: margin, bottom: given.height * 1pt - margin - given.lines * line - 0.01pt),
  columns: given.columns,
  footer-descent: line,
  footer: if not handout.sheet {
    set text(size: 0.8 * size)
    let short = if handout.title.clusters().len() <= 70 { handout.title }
    context [#emph(short) #h(1fr) #counter(page).display()]
  },
)

#show heading: it => {
  set par(justify: false, first-line-indent: 0pt)
  set text(hyphenate: false)
  if it.level + top-level == 2 {
    let bar = (stroke: (top: 2.5pt + luma(130)), outset: (top: -0.2 * line))
    block(above: line, below: 0pt, sticky: true, width: 100%, ..bar, deep(2, size: 1.6 * size, it.body))
  } else {
    block(above: line, below: 0pt, sticky: true, text(size: 1.1 * size, it.body))
  }
}

#let page-of(anchor) = context link(label(anchor), str(locate(label(anchor)).page()))

#let mark(spans) = block(sticky: true, text(size: 0.88 * size, style: "italic", {
  words(spans)
  for (_, _, _, anchor) in spans.filter(span => span.last() != "") [, page #page-of(anchor)]
}))

#let show-form(fields) = {
  let is-score((_, said)) = said.match(regex("^[-+]?[0-9]{1,3}$")) != none
  let name(said) = text(size: 0.85 * size, smallcaps(said))
  let entries(fields) = grid(
    columns: (8 * size, 1fr),
    stroke: (bottom: 0.4pt),
    ..fields.map(((label, said)) => (deep(2, name(label)), deep(2, size: 1.15 * size, said))).flatten(),
  )
  let (scores, rest) = (fields.filter(is-score), fields.filter(field => not is-score(field)))
  set par(justify: false)
  entries(rest.slice(0, calc.min(2, rest.len())))
  let across = calc.ceil(scores.len() / calc.max(1, calc.ceil(scores.len() / 6)))
  for row in scores.chunks(calc.max(1, across)) {
    block(above: line, breakable: false, grid(
      columns: (1fr,) * row.len(),
      column-gutter: 0.5 * size,
      align: center,
      stroke: 0.8pt,
      inset: (bottom: line),
      ..row.map(((label, said)) => [#deep(2, size: 1.9 * size, said) \ #name(label)]),
    ))
  }
  entries(rest.slice(calc.min(2, rest.len())))
  if handout.sheet {
    let ruled = layout(room => for n in range(calc.floor(room.height / (2 * line))) {
      block(width: 100%, height: 2 * line, stroke: (bottom: 0.4pt), if n == 0 { deep(2, name("Notes")) })
    })
    block(height: 1fr, ruled)
  }
  v(line)
}

#let show-blocks(blocks, room) = for (n, it) in blocks.enumerate() {
  let after = if n > 0 { blocks.at(n - 1).block }
  let next = blocks.at(n + 1, default: (block: none))
  let introduces = next.block in ("Grid", "Chart") or next.at("kind", default: none) in ("verdict", "caption")
  if it.block == "Heading" {
    [#heading(level: it.level - top-level + 1, it.text) #label(it.anchor)]
    if it.mark != () { mark(it.mark) }
  } else if it.block == "Paragraph" and it.kind == "small" {
    set text(size: 0.8 * size)
    if after == "Together" { v(line, weak: true) }
    par(first-line-indent: 0pt, justify: false, words(it.words))
  } else if it.block == "Paragraph" and introduces and length-of(it.words) < 300 {
    if it.kind == "caption" and after != "Heading" { v(line, weak: true) }
    block(sticky: true, par(first-line-indent: 0pt, justify: false, words(it.words)))
  } else if it.block == "Paragraph" and it.kind == "entry" {
    par(first-line-indent: 0pt, hanging-indent: size, justify: false, words(it.words))
  } else if it.block == "Paragraph" {
    par(words(it.words))
  } else if it.block == "Items" {
    let items = it.items.map(item => show-blocks(item, room))
    if it.start == none { list(..items) } else { enum(start: it.start, ..items) }
  } else if it.block == "Grid" {
    if after == "Paragraph" and blocks.at(n - 1).kind == "prose" and it.bars == () { v(line, weak: true) }
    if after == "Grid" { v(line, weak: true) }
    show-grid(it, room)
  } else if it.block == "Together" {
    let body = show-blocks(it.blocks, room)
    let is-long = it.blocks.any(each => each.block == "Grid" and each.rows.len() > given.lines)
    context block(above: line, breakable: is-long or measure(body, width: room).height > given.lines * line / 5, body)
  } else if it.block == "Beside" and handout.sheet and given.columns == 1 {
    let shares = it.blocks.map(group => group.blocks.at(1).sides.len() + 2)
    let rooms = shares.map(share => (room - (shares.len() - 1) * gutter) * share / shares.sum())
    let groups = it.blocks.zip(rooms).map(((group, room)) => show-blocks(group.blocks, room))
    block(above: line, grid(columns: rooms, column-gutter: gutter, ..groups))
  } else if it.block == "Beside" {
    show-blocks(it.blocks, room)
  } else if it.block == "Chart" {
    block(width: 100%, align(center, image(bytes(it.svg), format: "svg", width: calc.min(room, 300pt))))
  } else if it.block == "Form" {
    show-form(it.fields)
  }
}

#place(top, scope: "parent", float: true, clearance: line, block(width: 100%, {
  set par(justify: false, first-line-indent: 0pt)
  let title = deep(2, size: 2.4 * size, weight: "bold", hyphenate: false, handout.title)
  block(width: 100%, stroke: (bottom: 1.6pt), outset: (bottom: 0.45 * line), title)
  v(line)
  show-blocks(handout.opening, text-width)
}))

#if handout.contents != () {
  block(sticky: true, text(size: 1.1 * size, strong("Contents")))
  for entry in handout.contents {
    let leader = box(width: 1fr, inset: (x: 0.4em), repeat(gap: 0.25em)[.])
    let shown = link(label(entry.anchor), entry.text) + leader + page-of(entry.anchor)
    block(inset: (left: (entry.level - top-level) * size), par(justify: false, shown))
  }
  v(line, weak: true)
}

#show-blocks(handout.body, column-width)

#context {
  let (page, x, y) = here().position()
  let columns-left = given.columns - 1 - int(x > margin + column-width)
  let empty = columns-left * given.lines + calc.floor(given.lines - (y - margin) / line)
  [#metadata((page: page, empty: empty)) <end>]
}
#if given.spare > 0 {
  place(bottom, scope: "parent", float: true, clearance: 0pt, block(height: given.spare * line))
}
