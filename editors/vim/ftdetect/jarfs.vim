autocmd BufNewFile,BufRead *.method,*.header,*.fields,*.attr,*.listing,*.api,*.pool setfiletype jarfs
