#let cards = json(bytes(sys.inputs.content))
#let (ink, purple, grey, cream) = (rgb("#24212b"), rgb("#553c8b"), rgb("#5a5666"), rgb("#fff8e6"))

#set document(title: cards.first().words.card.title)
#set text(font: "DejaVu Sans", size: 9pt, ligatures: false, fill: ink)
#set par(leading: 0.55em, spacing: 0.8em)
#set page(paper: "a4", margin: (x: 14mm, y: 12mm))
#show heading: set text(size: 10.5pt, fill: purple)
#show heading: set block(above: 1.2em, below: 0.65em)
#show regex("\S{45,}"): it => it.text.clusters().map(box).join()

// For the card's own words, never for what a user typed.
#let with-buttons(words) = for (place, part) in words.split("**").enumerate() {
  if calc.odd(place) { strong(part) } else { part }
}
#let hint(words) = text(size: 8pt, fill: grey, words)
#let drawn(svg, side) = image(bytes(svg), format: "svg", width: side, height: side, fit: "contain")

#let whose(card) = {
  let called = if card.name == none { card.id } else { card.id + " · " + card.name }
  let size = if called.clusters().len() > 60 { 8pt } else { 12pt }
  text(size: 16pt, weight: "bold", fill: purple, card.words.card.title)
  block(above: 0.9em, text(size: size, weight: "bold", called))
  hint(card.words.card.keep)
}

#let beside-the-code(card) = {
  let words = card.words
  rect(width: 100%, radius: 2mm, inset: 2.5mm, stroke: 0.8pt + purple)[
    #words.card.pin
    #block(spacing: 0.9em, text(size: 20pt, weight: "bold", card.pin))
    #hint(with-buttons(words.card.pin_use))
  ]
  heading(words.play.heading)
  for line in (..card.how_often, card.until) { par(strong(line)) }
  par(words.play.how)
  if not card.has_voice { par(words.play.no_voice) }
  if card.code != none { par(hint(words.card.code_holds)) }
}

// The code takes the room that the words leave. The gaps around it are the white margin that a scanner needs.
#let code-or-notice(card) = layout(room => if card.code == none {
  rect(width: 100%, radius: 2mm, inset: 6mm, stroke: 0.8pt + purple, text(size: 12pt, card.words.card.no_code))
} else {
  drawn(card.code, calc.min(room.width, room.height))
})

#let instructions(card) = {
  let (steps, results) = (card.words.steps, card.words.results)
  heading(steps.heading)
  enum(
    spacing: 0.8em,
    [#steps.open \ #text(size: if card.address.len() > 70 { 8pt } else { 10.5pt }, weight: "bold", card.address)],
    steps.install,
    with-buttons((if card.code == none { steps.file } else { steps.scan }) + " " + steps.further),
    // The ticket's own file has the voice in it.
    ..if card.needs_voice_file and card.code != none { (with-buttons(steps.voice),) },
  )
  heading(results.heading)
  par(with-buttons(results.how))
  if card.words.card.translated != "" { par(hint(card.words.card.translated)) }
}

// As the player shows them, in player/static/player.css.
#let for-the-child(card) = {
  let badge = box(width: 38mm, height: 38mm, {
    place(drawn(card.badge, 38mm))
    place(center + horizon, drawn(card.animal, 38mm * 68%))
  })
  let tile(svg) = rect(width: 28mm, height: 28mm, radius: 18%, inset: 0mm, stroke: 1.2pt + ink, fill: cream, drawn(svg, 28mm * 78%))
  let arrow = text(size: 20pt, sym.arrow.r)
  hint[✂ #card.words.card.cut]
  block(above: 1.5mm, below: 5mm, line(length: 100%, stroke: (dash: "dashed", paint: grey)))
  align(center, grid(
    columns: 7, column-gutter: 3mm, align: center + horizon,
    badge, h(6mm), ..card.pictures.map(tile).intersperse(arrow),
  ))
}

#for card in cards {
  set text(lang: card.language)
  page(grid(
    columns: 100%, rows: (auto, 1fr, auto, auto), row-gutter: 5mm,
    whose(card),
    grid(columns: (1fr, 42mm), rows: 100%, column-gutter: 6mm, code-or-notice(card), beside-the-code(card)),
    instructions(card),
    for-the-child(card),
  ))
}
