<MetronInfo><Publisher><Name>Weir</Name></Publisher><Series lang="en"><Name>Mill</Name><Volume>2</Volume></Series>
<Number>3</Number><Stories><Story>&lt;Herons&gt;</Story></Stories><CoverDate>1999-04-01</CoverDate>
<Arcs><Arc><Name>Other</Name><Number>9</Number></Arc></Arcs>
<Credits><Credit><Creator>Ann</Creator><Roles><Role>Writer</Role><Role>Inker</Role></Roles></Credit></Credits></MetronInfo>
