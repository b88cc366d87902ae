#!/usr/bin/env bash
# Remakes screenshots/ from the real binary. usage: tools/screenshots.sh [BINARY]
# Needs xvfb, xdotool, xclip, x11-apps, imagemagick and chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ $# -eq 0 ]; then cargo build --release; fi
binary=$(realpath "${1:-target/release/mojiscope}")
pictures=$PWD/screenshots
home=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$home"' EXIT
cp assets/samples/* "$home"
cd "$home"
export LC_ALL=C.UTF-8

# start SIZE THEME ARGUMENT...
start() {
  mkdir -p mojiscope
  printf '{"version": 1, "theme": "%s", "window": {"width": %s, "height": %s, "maximized": false}}' \
    "$2" "${1%x*}" "${1#*x}" >mojiscope/settings.json
  rm -f display
  Xvfb -displayfd 3 -screen 0 "$1x24" -nolisten tcp -noreset 3>display 2>/dev/null &
  until [ -s display ]; do sleep 0.1; done
  DISPLAY=:$(<display)
  export DISPLAY
  shift 2
  env -u WAYLAND_DISPLAY XDG_CONFIG_HOME="$home" WINIT_X11_SCALE_FACTOR=1 "$binary" "$@" &
  app=$!
  timeout 30 xdotool search --sync --onlyvisible --name Mojiscope windowfocus mousemove 0 9999
  sleep 2
}

keys() { for key in "$@"; do xdotool key "$key" sleep 0.4; done; }

shoot() { sleep 1 && xwd -root -silent | convert xwd:- -strip "PNG24:$1.png"; }

quit() {
  keys ctrl+q Escape ctrl+q
  wait "$app"
}

finish() { shoot "$pictures/$1" && quit; }

wrong_header=(--content-type 'text/html; charset=ISO-8859-1')

start 1280x800 light "${wrong_header[@]}" tea.html
keys ctrl+1 Down ctrl+p Up ctrl+g && xdotool type 74 && keys Return Escape
finish bytes

{
  printf 'HTTP/2 200\r\ncontent-type: text/html\r\ncontent-encoding: gzip\r\n\r\n'
  gzip <tea.html
} >curl-output.txt
start 1280x800 light curl-output.txt
keys ctrl+6
finish clients

cat >shop.html <<'PAGE'
<!doctype html><meta charset=utf-8><title>Épicerie Léon</title>
<h1>Nos produits</h1><p>De saison, et livrés en 48&nbsp;h.
<table><tr><th>Réf.<th>Produit<th>Prix
<tr><td>416<td>Müsli aux fruits<td>5,90 €
<tr><td>417<td>PÃ¢tÃ© de NoÃ«l<td>7,90 €
<tr><td>418<td>Café noir<td>4,20 €</table>
PAGE
start 1280x800 light shop.html
keys F4
finish page

start 1100x560 light
printf %s 'à¤¬à¤¾à¤¸à¤®à¤¤à¥€ à¤šà¤¾à¤µà¤² â‚¹25' | xclip -selection clipboard >/dev/null 2>&1
keys ctrl+v
finish happened

start 1280x800 dark orders.csv
keys F9
finish repair

start 1280x800 light orders.csv
keys F4
finish table

cat >customers.csv <<'TABLE'
order;customer;city;quantity;price;date
0412;JosÃ© MuÃ±oz;MÃ¡laga;1.250;12,50;17.03.2025
0413;Anna Müller;Bonn;980;3,20;17.03.2025
0414;Piotr Nowak;Bia³ystok;2.000;7,90;18.03.2025
0415;Jan M�ller;KÃ¶ln;45;12,50;18.03.2025
0416;Ana Silva;Porto;310;4,10;19.03.2025
0417;Eva Möller;Kiel;120;3,20;19.03.2025
0418;Jan M�ller;Kiel;60;7,90;20.03.2025
TABLE
start 1280x800 light customers.csv
keys F9 Down
finish review

for number in $(seq 531); do
  folder=deliveries/$((2021 + number % 5))/customer-exports/monthly-reports/week-$((number / 11 + 1))
  mkdir -p "$folder"
  case $number in
    50 | 163 | 301 | 412) text='Herr M�ller aus Köln' ;;
    17 | 99 | 230 | 236 | 348 | 400 | 467 | 529) text='JosÃ© MuÃ±oz, MÃ¡laga' ;;
    *) text='Anna Weber, Bonn' ;;
  esac
  echo "$text" >"$folder/note-$number.txt"
done
start 1280x560 light deliveries
sleep 3
finish overview

# response CHARSET DISH
response() {
  printf 'HTTP/1.1 200 OK\r\nContent-Type: text/html%s\r\n\r\n' "${1:+; charset=$1}"
  printf '<!doctype html><meta charset=utf-8>\n<h1>Crème et café</h1>\n<ul id=menu>\n<li class=dish>%s\n</ul>\n' "$2"
}

response '' 'PÃ¢tÃ© en croÃ»te' >menu.txt
"$binary" clients menu.txt --report -o report.html
browser=(chromium --headless --disable-gpu --disable-background-networking --no-first-run --hide-scrollbars)
if [ "$(id -u)" = 0 ]; then browser+=(--no-sandbox); fi
"${browser[@]}" --user-data-dir="$home/browser" --window-size=1000,935 --screenshot="$pictures/report.png" report.html 2>/dev/null

for number in $(seq 90); do
  case $number in
    *0) host=news.example && response utf-8 'PÃ¢tÃ© en croÃ»te' ;;
    *[12]) host=news.example && response '' Soupe ;;
    *[3-6]) host=shop.example && response iso-8859-1 Soupe ;;
    *) host=blog.example && response utf-8 Soupe ;;
  esac >record
  printf 'WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://%s/page/%s\r\n' "$host" "$number"
  printf 'Content-Type: application/http\r\nContent-Length: %s\r\n\r\n' "$(wc -c <record)"
  cat record && printf '\r\n\r\n'
done >crawl.warc
start 1100x440 light crawl.warc
sleep 3
finish summary

mkdir march
printf 'Kunde;E-Mail;Betrag;Datum\nM\xFCller;m@example.de;1.250,50;31.03.2025\nWei\xDF;w@example.de;80,00;14.03.2025\n' >march/berlin.csv
printf 'Sales, March\n\nkunde,Email,Betrag,Datum\nRoe,r@example.com,99.95,03/04/2025\nDoe,d@example.com,12.00,03/05/2025\n' >march/boston.csv
printf 'Betrag;Kunde;Datum\n310,20;MuÃ±oz;28/03/2025\n' >march/madrid.csv
start 1100x680 light march
keys ctrl+shift+p && xdotool type combine && keys Return && sleep 2
xdotool mousemove 700 503 click 1 mousemove 0 9999 && keys ctrl+a && xdotool type march.xlsx
finish combine

start 900x600 dark orders.csv
keys F9
finish issues

start 900x600 light orders.csv
keys ctrl+e && xdotool type orders-utf8.xlsx
finish export

start 1024x768 light --lesson 2
keys F5 Right Right Right
finish presenting

start 1024x640 light --lesson 2
keys alt+Right alt+Right alt+Right ctrl+shift+p && xdotool type 'edit this lesson' && keys Return
finish making

start 900x600 light
keys ctrl+shift+p && xdotool type 'make exercises' && keys Return
printf '%s\n' Zoë Łódź Привет Αθήνα 'crème brûlée' नमस्ते | xclip -selection clipboard >/dev/null 2>&1
keys ctrl+v Tab Tab ctrl+a 7
finish exercises

start 900x600 light
keys ctrl+9
finish playground

start 1280x800 dark bakery.html
keys ctrl+8
finish chart

start 1100x680 light
shoot frame1
keys ctrl+l && xdotool type orders.csv && keys Return && shoot frame2
keys F9 && shoot frame3
keys ctrl+e && xdotool type orders-utf8.csv && shoot frame4
keys Return && sleep 1 && keys ctrl+3 ctrl+l ctrl+a && xdotool type orders-utf8.csv && keys Return && shoot frame5
quit
convert -delay 250 frame?.png +dither -layers optimize "$pictures/repairing.gif"
