# Draws detection.tsv in `folder`: a condition, a tool, and the percent found of each of the `sizes`.
set terminal svg size 900,420 font "sans-serif,13" background "white"
set output folder . "/detection.svg"
set multiplot layout 1,2 margins 0.09,0.98,0.29,0.88 spacing 0.07

tools = 'Lockstep compare.py hyperfine "stored number, 5%" "stored number, 10%"'
colours = "#0072b2 #d55e00 #009e73 #cc79a7 #777777"
rates(condition, tool) = sprintf("< grep -P '^%s\\t%s\\t' '%s/detection.tsv' | cut -f 3- | tr '\\t' '\\n'", \
  condition, tool, folder)

set xtics ()
set for [i = 1:words(sizes)] xtics add (word(sizes, i) i - 1)
set xlabel "planted slowdown, %"
set ylabel "trials called slower, %"
set yrange [-3:103]
set offsets 0.2, 0.2, 0, 0
set grid ytics
set key at screen 0.5, 0.13 center top vertical maxrows 2 Left reverse

do for [condition in "idle loaded"] {
  set title condition
  plot for [i = 1:words(tools)] rates(condition, word(tools, i)) using 0:1 with linespoints \
    linewidth 2 pointtype 2 * i + 3 pointsize 0.7 linecolor rgb word(colours, i) title word(tools, i)
  unset ylabel
  unset key
}
