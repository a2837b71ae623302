# Force error against alpha, as in Deserno and Holm, J. Chem. Phys. 109, 7694 (1998).
# Given: orders (0 if the method has none), and whether the error is estimated.
# Data: a block for each order, with alpha, the measured error and the estimate.
set terminal svg size 760, 520 font 'sans,14' background 'white'
set output svg
set title heading noenhanced
set xlabel 'α'
set ylabel 'rms force error'
set logscale y
set format y '10^{%L}'
set offsets graph 0.02, graph 0.02, 0, 0
set autoscale xfix
set grid xtics ytics linestyle 100
set key outside right top Left reverse samplen 2 spacing 1.3

# Each order has its own symbol too, so that the figure reads in grey.
array symbols[7] = [7, 5, 9, 13, 11, 15, 6]
order(i) = int(word(orders, i))
look(i) = order(i) > 0 ? order(i) : 1
curves = words(orders)

plot for [i = 1:(estimated ? curves : 0)] data index i - 1 using 1:3 \
         with lines linewidth 1.5 linecolor rgb colour(look(i)) notitle, \
     for [i = 1:curves] data index i - 1 using 1:2 \
         with points pointtype symbols[look(i)] pointsize 0.7 linecolor rgb colour(look(i)) \
         title order(i) > 0 ? sprintf('order %d', order(i)) : 'measured', \
     keyentry with lines linewidth 1.5 linecolor rgb '#777777' title estimated ? 'estimate' : ''
