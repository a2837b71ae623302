# Comes before the script of a bar chart. Given: the array bar (labels).
widest = 0
do for [b = 1:|bar|] { widest = strlen(bar[b]) > widest ? strlen(bar[b]) : widest }
left = int(20 + 6.7 * widest)
width = left + 640
height(keys) = 24 * (|bar| > keys ? |bar| : keys) + 110

# `eval bars(lines in the key)` opens the figure.
bars(keys) = canvas(width, height(keys), 12) . \
             '; set termoption noenhanced; set yrange [|bar| + 0.6:0.4]'

set lmargin at screen 1.0 * left / width
set ytics scale 0 noenhanced ()
set for [b = 1:|bar|] ytics add (bar[b] b)
set grid xtics linestyle 100
set style fill solid border rgb 'white'
