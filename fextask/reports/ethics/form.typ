#let form = json(bytes(sys.inputs.content))
#let (purple, grey, faint) = (rgb("#553c8b"), rgb("#5a5666"), rgb("#b9b3c7"))
#let for-a-child = form.blocks.any(block => block.kind == "pictures")

#set document(title: form.title)
#set text(font: "DejaVu Sans", size: if for-a-child { 13pt } else { 9pt }, lang: "en", ligatures: false, fill: rgb("#24212b"))
#set par(leading: 0.65em, spacing: 1em)
#set page(paper: "a4", margin: (x: 20mm, top: 16mm, bottom: 20mm), footer: context {
  set text(size: 7.5pt, fill: grey)
  [#form.title #h(1fr) Page #counter(page).display() of #counter(page).final().first()]
})
#show heading.where(level: 1): set text(size: 18pt, fill: purple)
#show heading.where(level: 2): set text(size: 11.5pt, fill: purple)
#show heading: set block(above: 1.3em, below: 0.8em)
#show regex("\S{45,}"): it => it.text.clusters().map(box).join()

#let words(cell) = for run in cell.runs {
  set text(weight: "bold") if run.bold
  set text(size: 8.5pt) if run.small
  if run.blank { highlight(fill: rgb("#ffe9a8"), run.text) } else { run.text }
}

#let pictures(cell) = for svg in cell.pictures { box(image(bytes(svg), format: "svg", width: 22mm)) }

// A table to write in has equal columns and tall rows. In any other, the longest column takes the spare width.
#let tabled(rows) = {
  let (header, ..body) = rows
  let to-write-in = body.flatten().any(cell => cell.runs == ())
  let lengths = range(header.len()).map(n => calc.max(..rows.map(row => row.at(n).runs.map(run => run.text.len()).sum(default: 0))))
  block(breakable: false, table(
    columns: lengths.map(length => if to-write-in { 1fr } else if length < 12 { auto } else { calc.sqrt(length) * 1fr }),
    rows: if to-write-in { (auto, 11mm) } else { auto },
    align: horizon,
    inset: (x: 0.7em, y: 0.55em),
    stroke: 0.5pt + faint,
    ..if header.any(cell => cell.runs != ()) { (table.header(..header.map(words)),) },
    ..body.flatten().map(words),
  ))
}

#for part in form.blocks {
  let row = part.rows.first()
  let said = words(row.first())
  if part.kind == "title" {
    heading(level: 1, said)
  } else if part.kind == "heading" {
    heading(level: 2, said)
  } else if part.kind == "small" {
    par(text(size: 8.5pt, said))
  } else if part.kind == "quote" {
    block(stroke: (left: 2pt + faint), inset: (left: 0.8em, y: 0.3em), said)
  } else if part.kind == "bullet" {
    block(above: 0.8em, below: 0.8em, list(said))
  } else if part.kind == "table" {
    tabled(part.rows)
  } else if part.kind == "pictures" {
    block(spacing: 0.5em, stroke: (top: 0.5pt + faint), inset: (top: 0.5em), grid(
      columns: (48mm, 1fr), column-gutter: 5mm, align: (center + horizon, horizon), pictures(row.first()), words(row.last()),
    ))
  } else if part.kind == "answers" {
    let answer(cell) = rect(width: 100%, radius: 4mm, inset: 3mm, align(center)[#pictures(cell) \ #words(cell)])
    grid(columns: (1fr, 1fr), column-gutter: 8mm, ..row.map(answer))
  } else {
    block(above: if row.first().runs.any(run => "____" in run.text) { 2.2em } else { auto }, said)
  }
}
