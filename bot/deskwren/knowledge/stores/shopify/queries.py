"""Every query that is sent to Shopify. `python -m checks.shopify_queries` validates them.

Shopify prices a query by the rows that it could return, so nested lists start short and are paged apart.
"""

_PAGE_INFO = "pageInfo { hasNextPage endCursor }"
_MONEY = "presentmentMoney { amount currencyCode }"
_LINES = f"nodes {{ name quantity currentQuantity unfulfilledQuantity }} {_PAGE_INFO}"
_SHIPPED_LINES = f"nodes {{ quantity lineItem {{ name }} }} {_PAGE_INFO}"
_VARIANTS = f"""
    nodes {{ title sku price compareAtPrice availableForSale inventoryQuantity inventoryItem {{ tracked }} }}
    {_PAGE_INFO}"""
_CONTACTS = "email phone billingAddress { phone countryCodeV2 } shippingAddress { phone countryCodeV2 }"
_ORDER = f"""
    id name confirmationNumber createdAt updatedAt cancelledAt {_CONTACTS}
    displayFinancialStatus displayFulfillmentStatus
    currentTotalPriceSet {{ {_MONEY} }}
    refunds {{ createdAt totalRefundedSet {{ {_MONEY} }} }}
    lineItems(first: 5) {{ {_LINES} }}
    fulfillments {{
        id status displayStatus createdAt estimatedDeliveryAt deliveredAt
        trackingInfo {{ company number url }}
        fulfillmentLineItems(first: 3) {{ {_SHIPPED_LINES} }}
    }}"""

ORDERS = f"""query Orders($first: Int!, $after: String, $query: String, $sortKey: OrderSortKeys!) {{
    orders(first: $first, after: $after, query: $query, sortKey: $sortKey) {{
        nodes {{ {_ORDER} }} {_PAGE_INFO}
    }}
}}"""

ORDER_IDS = f"""query OrderIds($first: Int!, $after: String) {{
    orders(first: $first, after: $after, sortKey: ID) {{ nodes {{ id }} {_PAGE_INFO} }}
}}"""

ORDER_NUMBERS = """query OrderNumbers($name: String!, $confirmation: String!) {
    named: orders(first: 50, query: $name) { nodes { id name confirmationNumber } }
    confirmed: orders(first: 10, query: $confirmation) { nodes { id name confirmationNumber } }
}"""

ORDER = f"query Order($id: ID!) {{ order(id: $id) {{ {_ORDER} }} }}"

MORE_LINES = f"""query MoreLines($id: ID!, $after: String) {{
    order(id: $id) {{ lineItems(first: 100, after: $after) {{ {_LINES} }} }}
}}"""

MORE_SHIPPED_LINES = f"""query MoreShippedLines($id: ID!, $after: String) {{
    fulfillment(id: $id) {{ fulfillmentLineItems(first: 50, after: $after) {{ {_SHIPPED_LINES} }} }}
}}"""

PRODUCTS = f"""query Products($first: Int!, $after: String, $query: String, $sortKey: ProductSortKeys!) {{
    shop {{ currencyCode }}
    products(first: $first, after: $after, query: $query, sortKey: $sortKey) {{
        nodes {{
            id handle title description status onlineStoreUrl productType vendor tags updatedAt
            variants(first: 10) {{ {_VARIANTS} }}
        }}
        {_PAGE_INFO}
    }}
}}"""

MORE_VARIANTS = f"""query MoreVariants($id: ID!, $after: String) {{
    product(id: $id) {{ variants(first: 100, after: $after) {{ {_VARIANTS} }} }}
}}"""
