-- For wrk: asks for the paths in the file that is its argument, in random order.
local requests = {}

function init(arguments)
    for path in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("GET", path, {Accept = "application/sparql-results+json"})
    end
end

function request()
    return requests[math.random(#requests)]
end
