# Comes before every figure's script. Given: name (of the figure's files) and heading.
data = name . '.dat'
svg = name . '.svg'

# Okabe and Ito's colours, which stay apart under colour blindness, then two greys.
array colours[9] = [0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0x333333, \
                    0xf0e442, 0x999999]
colour(i) = colours[(i - 1) % |colours| + 1]

set border 3 linecolor rgb '#555555'
set tics nomirror out
set style line 100 linecolor rgb '#dddddd' linewidth 1
