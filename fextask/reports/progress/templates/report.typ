#let report = json(bytes(sys.inputs.content))
#let (purple, grey, faint) = (rgb("#553c8b"), rgb("#5a5666"), rgb("#d9d6e0"))

#set document(title: report.title + ": " + report.code)
#set text(font: "DejaVu Sans", size: 8.5pt, lang: report.language, ligatures: false, fill: rgb("#24212b"))
#set par(leading: 0.62em, spacing: 0.95em)
#set list(indent: 0.2em, spacing: 0.7em)

// Half a page has the lower half of the sheet in its margin, so that its footer is above the line to cut along.
#let half = report.cut != none
#let half-sheet = 297mm / 2
#let margin = if half { (x: 20mm, top: 12mm, bottom: half-sheet + 12mm) } else { (x: 20mm, top: 16mm, bottom: 20mm) }
#set page(background: place(top, dy: half-sheet, {
  line(length: 100%, stroke: (paint: grey, thickness: 0.5pt, dash: "dashed"))
  align(center, block(above: 0.5em, text(size: 7.5pt, fill: grey, report.cut)))
}), footer-descent: 4mm) if half
#set page(paper: "a4", margin: margin, footer: context {
  set text(size: 7.5pt, fill: grey)
  grid(
    columns: (1fr, auto),
    column-gutter: 2em,
    [#if report.simulated [*#report.words.simulated_mark* · ]#report.words.id #report.code · #report.words.confidential · #report.maker],
    if not half { report.words.number.replace("{page}", counter(page).display()).replace("{pages}", str(counter(page).final().first())) },
  )
})
#show heading.where(level: 1): set text(size: 18pt, fill: purple)
#show heading.where(level: 2): it => block(
  above: 1.25em, below: 0.65em, width: 100%, sticky: true, inset: (bottom: 0.35em), stroke: (bottom: 0.5pt + faint),
  text(size: 11.5pt, fill: purple, it.body),
)
#show heading.where(level: 3): set text(size: 9pt)
#show heading.where(level: 3): set block(above: 1.4em, below: 0.8em)

// A word too long for any line may break anywhere.
#show regex("\S{45,}"): it => it.text.clusters().map(box).join()

#let small(words) = text(size: 0.87em, fill: grey, words)

// A short table stays on one page. Its last column of text takes the spare width.
#let tabled(part) = {
  let columns = range(part.header.len())
  let wide = columns.filter(n => n not in part.numbers).last()
  block(breakable: part.rows.len() > 12, table(
    columns: columns.map(n => if n == wide { 1fr } else { auto }),
    align: columns.map(n => if n in part.numbers { right } else { left }),
    inset: (x: 0.8em, y: 0.42em),
    stroke: (_, y) => (bottom: if y == 0 { 0.6pt + grey } else { 0.4pt + faint }),
    table.header(..part.header.map(strong)),
    ..part.rows.flatten(),
  ))
}

#let laid-out(part) = if part.kind == "subheading" {
  heading(level: 3, part.text)
} else if part.kind == "finding" {
  block(width: 100%, fill: rgb("#f2eefa"), stroke: (left: 2.5pt + purple), inset: 0.8em, breakable: false, sticky: true, part.text)
} else if part.kind == "note" {
  par(small(part.text))
} else if part.kind == "bullets" {
  block(breakable: false, list(..part.points))
} else if part.kind == "figure" {
  block(breakable: false, {
    image(bytes(part.svg), format: "svg", width: 100%, alt: part.alternative)
    block(above: 0.5em, small(part.caption))
  })
} else if part.kind == "table" {
  tabled(part)
} else {
  par(part.text)
}

#let chapters(list) = for chapter in list {
  if chapter.heading != "" { heading(level: 2, chapter.heading) }
  for (n, part) in chapter.parts.enumerate() {
    // A sentence that introduces something stays with it.
    block(sticky: part.kind in ("text", "subheading", "finding") and n + 1 < chapter.parts.len(), above: if part.kind == "subheading" { 1.5em } else { auto }, width: 100%, laid-out(part))
  }
}

#let first-page = {
  set text(size: if report.one_sheet { 9.5pt } else { 9pt })
  heading(level: 1, report.title)
  let name = text(size: 13pt, weight: "bold", report.name)
  let facts = report.facts.map(((label, value)) => [#text(fill: grey, label) #value]).join(h(2em))
  if report.one_sheet {
    block(above: 1.2em, name + h(2em) + facts)
  } else {
    block(above: 1.2em, name)
    par(facts)
  }
  for notice in report.notices { par(small(strong(notice))) }
  if report.simulated {
    block(width: 100%, fill: rgb("#ffe9a8"), stroke: 1pt + rgb("#7a5600"), inset: 0.6em, align(center, strong(report.words.simulated)))
  }
  chapters(report.first)
}

// With too much to say, the first page shrinks. It is set wider first, so that it still fills the page's width.
#layout(room => {
  let at(share) = block(width: room.width / share, breakable: false, align(left, first-page))
  let fits(share) = measure(at(share)).height * share <= room.height
  let share = range(100, 30, step: -2).map(percent => percent / 100).find(fits)
  let share = if share == none { 0.3 } else { share }
  place(top + left, scale(share * 100%, reflow: true, at(share)))
})

#if report.later != () {
  pagebreak()
  heading(level: 1, "Statistics and details")
  chapters(report.later)
}
