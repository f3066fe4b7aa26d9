speeddash.loadPlotly = speeddash.warmPlotly = () => {};
