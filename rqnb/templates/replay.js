const UNITS_PER_PIXEL = 10
const PAUSE = 1600
const part = id => document.getElementById(id)
const { pieces, tracks, whens } = JSON.parse(part("frames").textContent)
const sections = [...part("log").children]
const last = whens.length - 1
const phone = matchMedia("(max-width: 639px)")
let step = 0
let timer = null

// A track is runs of five numbers: a piece, its x and y, its first step, and for how many steps.
function markup(name) {
  const numbers = tracks[name] || []
  const shown = []
  for (let at = 0; at < numbers.length && numbers[at + 3] <= step; at += 5) {
    if (step >= numbers[at + 3] + numbers[at + 4]) continue
    const [order, text] = pieces[numbers[at]]
    const x = numbers[at + 1] / UNITS_PER_PIXEL, y = numbers[at + 2] / UNITS_PER_PIXEL
    shown.push([order, x || y ? `<g transform="translate(${x} ${y})">${text}</g>` : text])
  }
  return shown.sort((a, b) => a[0] - b[0]).map(one => one[1]).join("")
}

function show(wanted) {
  step = Math.max(0, Math.min(last, wanted))
  part("timeline").innerHTML = markup(phone.matches && tracks.narrow ? "narrow" : "wide")
  part("map").innerHTML = markup("map")
  part("next").innerHTML = markup("next")
  part("cards").innerHTML = Object.keys(tracks).filter(name => name.startsWith("card")).map(markup).join("")
  part("told").innerHTML = sections[step].innerHTML
  part("tip").textContent = ""
  sections.forEach((section, number) => {
    section.hidden = number > step
    section.classList.toggle("now", number === step)
  })
  for (const id of ["log", "told"]) part(id).scrollTop = part(id).scrollHeight
  const when = `${whens[step]} · ${step + 1} of ${last + 1}`
  part("when").textContent = when
  part("slider").value = step
  part("slider").setAttribute("aria-valuetext", when)
}

function play(on) {
  clearInterval(timer)
  timer = on ? setInterval(() => { show(step + 1); if (step === last) play(false) }, PAUSE) : null
  part("play").textContent = on ? "Pause" : "Play"
  if (on) show(step === last ? 0 : step + 1)
}

function go(wanted) {
  play(false)
  show(wanted)
}

const moves = { first: () => go(0), back: () => go(step - 1), on: () => go(step + 1), last: () => go(last), play: () => play(!timer) }
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "on", End: "last", " ": "play" }
for (const [id, move] of Object.entries(moves)) part(id).onclick = move
part("slider").max = last
part("slider").oninput = event => go(Number(event.target.value))
sections.forEach((section, number) => { section.onclick = () => go(number) })
phone.onchange = () => show(step)

// A phone cannot hover.
part("timeline").onclick = event => {
  part("tip").textContent = event.target.closest("rect")?.textContent ?? ""
}

document.onkeydown = event => {
  const pressesButton = event.key === " " && event.target.matches("button")
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return
  event.preventDefault()
  moves[keys[event.key]]()
}

document.querySelector(".rqnb").classList.add("stepping")
show(0)
