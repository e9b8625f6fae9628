// Tables. One too wide for the column is cut into panels, and a narrow one is folded to stand beside itself.

#import "measures.typ": *

#let (usual-type, tight-type) = (0.92 * size, 0.75 * size)
#let pad-x = 0.33em
#let most-folded-rows = 18
#let most-unbroken-lines = 13
#let sides = ("<": left, "^": center, ">": right)

#let width-in(type-size, texts, bold) = {
  let weight = if bold { "bold" } else { "regular" }
  let widths = texts.map(said => measure(text(size: type-size, weight: weight, said)).width)
  calc.max(0pt, ..widths) + 2 * pad-x.em * type-size + 0.5pt
}

// For each column, the width at which nothing wraps, and the least at which it still reads well.
#let needs(grid, room, type-size) = grid.widest.enumerate().map(((n, widest)) => {
  let width-of(texts, bold) = width-in(type-size, texts, bold)
  let header = grid.header.map(row => row.at(n))
  let full = calc.max(width-of(widest.cells, n < grid.keys), width-of(header, true))
  let header-words = header.map(said => said.split(regex("[ \u{200b}]"))).flatten()
  let word = calc.max(width-of(widest.words, n < grid.keys), width-of(header-words, true))
  let readable = if full > 30 * size { 10 * type-size } else { 6.5 * type-size }
  (full: full, least: calc.min(full, calc.max(word, readable), 0.6 * room))
})

// The columns of each panel. The key columns start every one.
#let cut(needs, keys, room) = {
  let made = (range(keys),)
  for n in range(keys, needs.len()) {
    let taken = made.last().map(m => needs.at(m).least).sum(default: 0pt)
    if made.last().len() > keys and taken + needs.at(n).least > room { made.push(range(keys)) }
    made.last().push(n)
  }
  made
}

// As few panels as possible, and as even.
#let panels(needs, keys, room) = {
  let ways = range(10, 21).map(part => cut(needs, keys, room * part / 20))
  ways.find(way => way.len() == ways.last().len())
}

#let widths(needs, keys, room) = {
  let (least, full) = (needs.map(need => need.least).sum(), needs.map(need => need.full).sum())
  if least >= room {
    needs.map(need => need.least * (room / least))
  } else if full > room {
    let want = needs.map(need => calc.min(need.full, room) - need.least)
    needs.zip(want).map(((need, more)) => need.least + (room - least) * (more / want.sum()))
  } else {
    needs.enumerate().map(((n, need)) => need.full + if n < keys { 0pt } else { (room - full) / (needs.len() - keys) })
  }
}

#let bar(length) = if length > 0 {
  place(dy: 0.24 * line, rect(width: calc.max(length, 0.01) * 100%, height: 0.52 * line, fill: luma(50)))
}

#let ruled(grid, rows, shown, columns, bars: ()) = {
  let heads = grid.header.len()
  let extra = if bars == () { () } else { ([],) }
  // Typst hashes all that a function refers to each time it is made, so a row's must not refer to the grid.
  let (keys, shades) = (grid.keys, grid.shades)
  let cells(row) = {
    let is-long = row.any(spans => length-of(spans) > 300)
    shown.map(n => table.cell(breakable: is-long, if n < keys { strong(words(row.at(n))) } else { words(row.at(n)) }))
  }
  table(
    columns: columns + extra.map(_ => 1fr),
    align: shown.map(n => sides.at(grid.sides.at(n))) + (left,),
    inset: (x: pad-x, y: 0pt),
    stroke: none,
    fill: (x, y) => if y < heads { none } else if shades != () {
      if x >= keys { luma(100% - 35% * calc.abs(shades.at(y - heads).at(shown.at(x) - keys))) }
    } else if calc.odd(y - heads) { shade },
    if heads == 0 { table.hline(stroke: 0.8pt) } else {
      table.header(
        table.hline(stroke: 0.8pt),
        ..grid.header.map(row => shown.map(n => strong(row.at(n))) + extra).flatten(),
        table.hline(stroke: 0.4pt),
      )
    },
    ..if grid.square { (table.vline(x: grid.keys, stroke: 0.4pt),) },
    ..rows
      .enumerate()
      .map(((y, row)) => cells(row) + extra.map(_ => bar(bars.at(y))))
      .flatten(),
    table.hline(stroke: 0.8pt),
  )
}

#let whole-if-short(body, rows, room) = {
  let most-lines = calc.max(most-unbroken-lines, given.lines / 3.5)
  let short = rows < most-unbroken-lines and measure(body, width: room).height <= most-lines * line
  block(breakable: not short, body)
}

#let show-grid(grid, room) = {
  set text(size: usual-type, hyphenate: false, number-width: "tabular")
  set par(justify: false, first-line-indent: 0pt)
  context {
    let (usual, tight) = (usual-type, tight-type).map(type-size => needs(grid, room, type-size))
    let is-tight = cut(tight, grid.keys, room).len() == 1 and cut(usual, grid.keys, room).len() > 1
    let needs = if is-tight { tight } else { usual }
    set text(size: tight-type) if is-tight
    let every = range(needs.len())
    let count = grid.rows.len()
    let full = needs.map(need => need.full).sum()
    let folds = calc.min(3, calc.floor((room + size) / (full + size)), calc.floor(count / 6))
    if grid.bars != () {
      let columns = widths(needs, 0, calc.min(full + needs.len() * 0.4 * size, 0.84 * room))
      whole-if-short(ruled(grid, grid.rows, every, columns, bars: grid.bars), count, room)
    } else if folds > 1 and grid.shades == () and needs.len() == 2 and count <= folds * most-folded-rows {
      let columns = widths(needs, grid.keys, (room - (folds - 1) * size) / folds)
      let parts = grid.rows.chunks(calc.ceil(count / folds)).map(rows => ruled(grid, rows, every, columns))
      block(breakable: false, std.grid(columns: folds, column-gutter: size, ..parts))
    } else {
      for (number, shown) in panels(needs, grid.keys, room).enumerate() {
        if number > 0 { v(line, weak: true) }
        let columns = widths(shown.map(n => needs.at(n)), grid.keys, room)
        whole-if-short(ruled(grid, grid.rows, shown, columns), count, room)
      }
    }
  }
}
