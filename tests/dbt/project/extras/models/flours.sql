select 'rye' as flour
