<?xml version="1.0"?>
<performance-report date="2026-03-04T05:06:07" name="nightly_run_2026_03_04" time-units="seconds">
  <metadata key="Trilinos Version" value="0123abc456"/>
  <timing name="Driver" value="8.5">
    <timing name="Solve &lt;a&amp;b&gt;" value="6.25"/>
    <timing name="Remainder" value="2.25"/>
  </timing>
</performance-report>
