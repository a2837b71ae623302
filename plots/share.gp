# Each time's share of the machine's limit. Data: a row for each bar.
stats data using 1 nooutput
eval bars(0)
set title "Share of the machine's limit: " . heading
set xlabel 'least possible time / measured time (%)'
set xrange [0:110 * (STATS_max > 1 ? STATS_max : 1)]
unset key

plot data using (0):($0 + 1):(0):(100 * $1):($0 + 0.62):($0 + 1.38) \
         with boxxyerror linecolor rgb colour(1), \
     data using (100 * $1):($0 + 1):(sprintf('%.0f%%', 100 * $1)) with labels left offset 0.5, 0
