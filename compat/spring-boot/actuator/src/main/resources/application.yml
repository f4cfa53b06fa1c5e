management:
  endpoints:
    web:
      exposure:
        include: health,prometheus
dubbo:
  metrics:
    use-global-registry: true
  protocol:
    name: tri
    port: ${port}
    threadpool: eager
    threads: 8
    queues: 16
    parameters:
      shed-late: true
