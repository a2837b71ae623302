# One quantity against another. Given: the array curve (labels), x_label, y_label, the switches
# log_x, log_y, fronts and estimated and, if guided, the slope of a power law to draw.
# Data: a block for each curve, with x, y, y again where no point to its left is as low, and the
# estimate.
stats data using 1:2 nooutput prefix 'all'
stats data index 0 using 1:2 nooutput prefix 'first'

widest = 0
do for [c = 1:|curve|] { widest = strlen(curve[c]) > widest ? strlen(curve[c]) : widest }
eval canvas(720 + 8 * widest, 520, 14)
set title heading noenhanced
set xlabel x_label noenhanced
set ylabel y_label noenhanced
if (log_x) { set logscale x }
if (log_y) { set logscale y }
if (log_x && all_max_x > 50 * all_min_x) { set format x '10^{%L}' }
if (log_y && all_max_y > 50 * all_min_y) { set format y '10^{%L}' }

# Less than a decade has too few of the usual marks.
if (log_x && all_max_x < 10 * all_min_x) {
    set xrange [all_min_x / 1.1:all_max_x * 1.1]
    set for [e = floor(log10(all_min_x)):ceil(log10(all_max_x))] for [m in '1 2 3 5 7'] \
        xtics add (sprintf('%g', m * 10.0**e) m * 10.0**e)
}
if (all_min_x == all_max_x && !log_x) { set xrange [all_min_x - 1:all_max_x + 1] }
if (all_min_y == all_max_y) {
    set yrange [log_y ? all_min_y / 2 : all_min_y - 1:log_y ? all_max_y * 2 : all_max_y + 1]
}
set grid xtics ytics linestyle 100
set key outside right top Left reverse samplen 2 spacing 1.3 noenhanced

set datafile missing 'nan'

# Each curve has its own symbol too, so that the figure reads in grey. A dense one has none.
array symbols[7] = [7, 5, 9, 13, 11, 15, 6]
symbol(c) = first_records > 50 ? -1 : symbols[(c - 1) % |symbols| + 1]
dashes(c) = (c - 1) / |colours| + 1
guide(x) = 1.5 * first_max_y * (x / first_pos_max_y)**slope

if (fronts) {
    plot for [c = 1:|curve|] data index c - 1 using 1:2 with points \
             pointtype symbol(c) pointsize 0.5 linecolor rgb colour(c) + 0xa0000000 notitle, \
         for [c = 1:|curve|] data index c - 1 using 1:3 with linespoints linewidth 2 \
             dashtype dashes(c) pointtype symbol(c) pointsize 0.7 \
             linecolor rgb colour(c) title curve[c]
}
if (estimated && !fronts) {
    plot for [c = 1:|curve|] data index c - 1 using 1:4 with lines linewidth 1.5 \
             linecolor rgb colour(c) notitle, \
         for [c = 1:|curve|] data index c - 1 using 1:2 with points \
             pointtype symbol(c) pointsize 0.7 linecolor rgb colour(c) title curve[c], \
         keyentry with lines linewidth 1.5 linecolor rgb '#777777' title 'estimate'
}
if (!estimated && !fronts) {
    plot for [c = 1:|curve|] data index c - 1 using 1:2 with linespoints linewidth 1.5 \
             dashtype dashes(c) pointtype symbol(c) pointsize 0.6 \
             linecolor rgb colour(c) title curve[c], \
         for [g = 1:guided] data index 0 using 1:(guide($1)) with lines dashtype 2 \
             linecolor rgb '#777777' title sprintf('slope %g', slope)
}
